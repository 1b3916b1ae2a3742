"""Characters that a source may hold, and a file may not."""

import re
from urllib.parse import quote

_SPACING = re.compile("[\x0b\x0c\r\x1c-\x1f\x85]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """XML forbids most control characters, and a terminal would obey them."""
    return _UNPRINTABLE.sub("", _SPACING.sub(" ", text))


def percent_encoded(address: str) -> str:
    """A PDF's links must be ASCII, and TeX would act on a brace or a backslash."""
    return quote(printable(address), safe="%/:?#[]@!$&'()*+,;=")
