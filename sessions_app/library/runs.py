"""What is indexed: runs of neighbouring passages, as their words' stems.

Passages alone are too short to rank well. A run says whether this stretch of a document is on the
subject, and the stems of each passage in it then say which one has the answer.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.text.terms import STOP_WORDS, keywords, stem, words
from engine.values import Passage

PASSAGES_PER_RUN = 5
TIERS = (1, 2, 4)
"""A run is indexed under each of its stems, and under how often at least it holds that stem."""

_TITLE_WEIGHT = 2
_MAX_QUERY_WORDS = 40
# These two keep a run within what PostgreSQL can index.
_LONGEST_WORD = 100
_LONGEST_HEADING = 2000
_ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Run:
    stems: str
    """A line for the title, and one for each passage. Each stem has a space on either side."""

    @property
    def length(self) -> int:
        return self.stems.count(" ") // 2

    def tokens(self, collection: int) -> str:
        once, twice, often = (token(collection, tier, "") for tier in TIERS)
        return " ".join(
            [
                (once if times < TIERS[1] else twice if times < TIERS[2] else often) + term
                for term, times in Counter(self.stems.split()).items()
            ]
        )


def runs_of(passages: Sequence[Passage]) -> list[Run]:
    """Of one source."""
    title = _stems(passages[0].title) * _TITLE_WEIGHT if passages else ""
    lines = [_stems(_indexed(passage)) for passage in passages]
    return [
        Run("\n".join([title, *lines[start : start + PASSAGES_PER_RUN]]))
        for start in range(0, len(lines), PASSAGES_PER_RUN)
    ]


def query_terms(query: str) -> list[str]:
    stems = dict.fromkeys(_spaced_stem(word).strip() for word in keywords(query)[:_MAX_QUERY_WORDS])
    # One Chinese character finds no pair by itself, so it is searched as the start of one.
    return [f"{term}*" if len(term) == 1 and not term.isascii() else term for term in stems]


def as_written(term: str) -> str:
    """What to count in a run's stems."""
    return f" {term[:-1]}" if term.endswith("*") else f" {term} "


def token(collection: int, tier: int, term: str) -> str:
    """With the collection in it, neither a word's rarity nor a search's time depends on others'."""
    return f"{collection:d}x{tier:d}{term}"


def _indexed(passage: Passage) -> str:
    heading = "" if passage.heading == passage.title else passage.heading
    lead = "" if passage.lead in passage.text else passage.lead
    return f"{heading[:_LONGEST_HEADING]} {lead[:_LONGEST_HEADING]} {passage.text}"


def _stems(text: str) -> str:
    return "".join(map(_spaced_stem, words(text)))


@lru_cache(maxsize=100_000)
def _spaced_stem(word: str) -> str:
    if word in STOP_WORDS:
        return ""
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
    return f" {stem(word[:_LONGEST_WORD])} "
