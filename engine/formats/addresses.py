"""A source's address as a file may hold it."""

from urllib.parse import quote

from engine.text.characters import printable


def percent_encoded(address: str) -> str:
    """A PDF's links must be ASCII, and TeX would act on a brace or a backslash."""
    return quote(printable(address), safe="%/:?#[]@!$&'()*+,;=")
