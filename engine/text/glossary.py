"""Words by their sense, so that "sales", "revenue" and 营收 compare as equal.

glossary.txt has what tables commonly measure, and places.txt the countries.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from engine.language import UNSPACED
from engine.text.polarity import BY_SO_MUCH
from engine.text.terms import STOP_WORDS, stem


class Word(NamedTuple):
    sense: str
    stem: str
    start: int
    end: int


def _entries(file: str) -> Iterator[tuple[str, list[str]]]:
    for line in Path(__file__).with_name(file).read_text("utf-8").splitlines()[1:]:
        head, _, others = line.partition(": ")
        meant = [stem(word) for word in head.lower().split()]
        spellings = others.split(", ") if " " in head else [head, *others.split(", ")]
        yield from ((spelling, meant) for spelling in spellings)


def _pattern(spelling: str) -> str:
    if not spelling.isascii():
        return spelling
    # "US" is not "us", nor "Polish" "polish".
    letters = f"(?i:{re.escape(spelling)})" if spelling.islower() else re.escape(spelling)
    return f"(?<![A-Za-z]){letters}(?![A-Za-z])"


_PLACES = dict(_entries("places.txt"))
_KNOWN = dict(_entries("glossary.txt")) | _PLACES
_WORD = re.compile(
    rf"(?P<change>{BY_SO_MUCH}(?=[$€£¥]?\d))|"
    + "|".join(map(_pattern, sorted(_KNOWN, key=len, reverse=True)))
    + rf"|[{UNSPACED}]|\d+(?:[.,]\d+)*(?![A-Za-z])|[^\W_{UNSPACED}]+(?:\.\d+)*\+*"
)
_FILLER = STOP_WORDS | set("的了在为是和与及")

PLACES = frozenset(sense for its in _PLACES.values() for sense in its)
LISTED = frozenset(sense for its in _KNOWN.values() for sense in its)


@lru_cache(maxsize=10_000)
def glossed(text: str) -> tuple[Word, ...]:
    """Chinese that the glossary lacks is taken a character at a time."""
    return tuple(
        Word(sense, stem(found[0].lower()), *found.span())
        for found in _WORD.finditer(text)
        for sense in _senses_of(found)
    )


def senses(text: str) -> frozenset[str]:
    return frozenset(word.sense for word in glossed(text))


def _senses_of(found: re.Match[str]) -> list[str]:
    if found["change"]:
        return ["growth"]
    word = found[0].lower()
    if known := _KNOWN.get(found[0]) or _KNOWN.get(word):
        return known
    is_letter = found[0].isupper() and (found.start() or found[0] == found.string)  # as in "Plan A"
    return [] if word in _FILLER and not is_letter else [stem(word)]
