"""Joins the lines of a paragraph: a broken word is mended, and a compound keeps its hyphen."""

import re
from collections import Counter

from engine.language import HAN
from engine.text.terms import stem

UNSPACED = re.compile(f"[{HAN}\u3000-\u30ff\uff00-\uff65]")
INSERTED_HYPHEN = "\u2010"
"""What a browser prints where it breaks a word. Some fonts give every hyphen this code."""

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HEAD = re.compile(r"(\S*?)([^\W\d_]*)[-‐]$")
_TAIL = re.compile(r"([^\W\d_]*)(-?)")
_CUT_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[/_=&?#-]$|https?:/*$")
# Chinese may be wrapped anywhere, even within a figure.
_CUT_FIGURE = re.compile(rf"{UNSPACED.pattern}\d[\d,.]*\n[\d,.]*\d%?{UNSPACED.pattern}")
# English forms new compounds with these all the time, and hardly any solid word.
_OPENS_COMPOUND = re.compile(
    "self|well|ill|non|long|short|high|low|full|half|cross|third|first|second|real|large|small"
    "|two|three|four|five|six|seven|eight|nine|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_ENDS_COMPOUND = re.compile("based|related|specific|free|term|scale|driven|owned|level|known|old")
# Automatic hyphenation breaks a word in about every tenth line. Without it, only compounds break.
_LINES_FOR_EACH_BREAK = 40
# Such a document moves a few long words down whole as well.
_UNBROKEN_FOR_EACH_BREAK = 4


def _is_ending(head: str, tail: str) -> bool:
    """Whether only an ending was carried over."""
    return len(stem(head + tail)) <= len(head) + 1 and len(tail) > 1


class Joiner:
    """It goes by how the document spells the same words elsewhere, and whether it breaks any."""

    def __init__(self, text: str, unbroken: int | None = None) -> None:
        """`unbroken` counts the long words that were moved down whole from a line with room."""
        whole = re.sub(r"\w+[-‐]\n\w+", " ", text).replace(INSERTED_HYPHEN, "-")
        self._words = Counter(_WORD.findall(whole.lower()))
        self._parts = {part for word in self._words for part in word.split("-")}
        broken = re.findall(r"(\w+)[-‐]\n(\w+)", text.lower())
        self._breaks_words = sum(head + tail in self._words for head, tail in broken) > 1
        if unbroken is None:
            unbroken = text.count("\n") // _LINES_FOR_EACH_BREAK // max(len(broken), 1)
        sure = sum(head + tail in self._words or _is_ending(head, tail) for head, tail in broken)
        self._seldom_breaks = unbroken > _UNBROKEN_FOR_EACH_BREAK * sure
        inserted = text.count(INSERTED_HYPHEN)
        self._marks_breaks = "-" in text and 0 < inserted == text.count(f"{INSERTED_HYPHEN}\n")

    def joined(self, upper: str, lower: str) -> str:
        last = upper[-200:].rpartition(" ")[2]
        if not upper or not lower or _CUT_FIGURE.search(f"{last}\n{lower[:20]}"):
            return upper + lower
        if UNSPACED.match(upper[-1:]) or (UNSPACED.match(lower) and not upper.endswith(".")):
            return upper + lower
        if _CUT_ADDRESS.search(last) and (last[-1] != "/" or re.match(r"\S*[/._=-]\w", lower)):
            return upper + lower
        head, tail = _HEAD.fullmatch(last), _TAIL.match(lower)
        if len(last) < 2 or not head or not tail:
            return upper + lower if re.search(r"[\w=][–—/]$", last) else f"{upper} {lower}"
        is_broken = self._is_one_word(head[2], tail[1], "-" in head[1] + tail[2])
        if last[-1] == INSERTED_HYPHEN if self._marks_breaks else is_broken:
            return upper[:-1] + lower
        is_suspended = tail[1] in ("and", "or", "und", "oder") and not tail[2]  # pre- and post-war
        return f"{upper} {lower}" if is_suspended else upper + lower

    def _is_one_word(self, head: str, tail: str, is_in_compound: bool) -> bool:
        if not head or not tail or tail[0].isupper() != (head.isupper() and len(head) > 1):
            return False
        head, tail = head.lower(), tail.lower()
        solid, hyphenated = self._words[head + tail], self._words[f"{head}-{tail}"]
        if solid or hyphenated or head + tail in self._parts:
            return solid >= hyphenated
        if len(head) < 2 or tail in ("and", "und", "oder"):
            return False
        if _is_ending(head, tail):
            return True
        if _OPENS_COMPOUND.fullmatch(head) or _ENDS_COMPOUND.fullmatch(tail):
            return False
        known = [part in self._parts and len(part) > 3 for part in (head, tail)]
        if self._breaks_words:
            return not all(known) and not (is_in_compound and {head, tail} <= self._parts)
        return not (any(known) or is_in_compound or self._seldom_breaks)
