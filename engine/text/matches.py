"""Where a query's words stand in a text, in whatever form search would accept them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.language import UNSPACED
from engine.text.terms import terms

_ACCENTS = "\u0300-\u036f"
_TOKEN = re.compile(
    rf"(?P<unspaced>[{UNSPACED}]+)|\d{{1,3}}(?:,\d{{3}})+(?!\w)|(?:[^\W_{UNSPACED}]|[{_ACCENTS}])+"
)


class Match(NamedTuple):
    start: int
    end: int
    terms: frozenset[str]
    """Those of the query that it stands for."""


def matches_in(text: str, query: str) -> list[Match]:
    """In order. Chinese is matched by overlapping pairs, which are joined."""
    wanted = _terms(query)
    found: list[Match] = []
    for start, end, own in _words(text):
        if not (shared := own & wanted):
            continue
        if found and start <= found[-1].end:
            before = found.pop()
            start, shared = before.start, shared | before.terms
        found.append(Match(start, end, shared))
    return found


def variety(matches: Sequence[Match]) -> int:
    """How many of the query's terms they cover."""
    return len({term for match in matches for term in match.terms})


def _words(text: str) -> Iterator[Match]:
    for token in _TOKEN.finditer(text):
        if not token["unspaced"]:
            yield Match(*token.span(), _terms(token[0]))
            continue
        for start in range(*token.span()):
            for end in range(start + 1, min(start + 2, token.end()) + 1):
                yield Match(start, end, frozenset([unicodedata.normalize("NFKC", text[start:end])]))


@lru_cache(maxsize=20_000)
def _terms(text: str) -> frozenset[str]:
    bare = re.sub(f"[{_ACCENTS}]", "", unicodedata.normalize("NFD", text))
    return terms(unicodedata.normalize("NFC", bare))
