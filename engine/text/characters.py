"""One spelling for what a reader sees as the same text."""

import re
import unicodedata

import click

_SPACING = re.compile("[\x0b\x0c\r\x1c-\x1f\x85]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# These would part a word or a figure unseen. The last is what `tput` ends a colour with.
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]|\x1b\\(B")


def tidy(text: str) -> str:
    """For all text that comes from outside."""
    text = _INVISIBLE.sub("", click.unstyle(text)).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", printable(text))


def printable(text: str) -> str:
    """Databases and XML refuse some control characters, and a terminal would obey others."""
    return _UNPRINTABLE.sub("", _SPACING.sub(" ", text))
