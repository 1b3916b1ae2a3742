"""Picks, from evidence of any length, the few sentences that a statement stands or falls by."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from engine.evidence.guards.translation import anchors
from engine.evidence.tables.rows import is_table
from engine.language import estimate_tokens, is_chinese
from engine.source_code import is_code
from engine.sources.passages import short_spans
from engine.text import numbers
from engine.text.sentences import Span, line_spans
from engine.text.statements import points_back
from engine.text.terms import terms
from engine.values import Passage

_LONGEST_SENTENCE = 450  # characters; menus have no full stops
# What a word is still worth once a chosen sentence holds it. Sentences that repeat the statement's
# words are where a paraphrase of the rest, or its denial, is most likely to be.
_REPEATED = 0.25
# A quarter of a Chinese statement's character pairs straddle two words, and are seldom found.
_ENOUGH_PAIRS = 0.75
_RETRACTION = re.compile(
    r"(?:(?:But|However,|In fact,) )?(?:[Tt]his|[Tt]hat|[Ii]t)(?: \w+)? (?:is|was|proved) "
    r"(?:a myth|false|incorrect|mistaken|not true|untrue|wrong)|Correction"
    r"|更正|(?:但|然而)?这.{0,6}(?:错误|不实|谣言)"
)


@dataclass(frozen=True)
class _Sentence:
    passage: Passage
    start: int
    end: int
    shared: frozenset[str]

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


def select(
    statement: str, passages: Sequence[Passage], tokens: int, fill: bool = False
) -> tuple[Passage, ...]:
    """Runs of neighbouring sentences, in reading order, that fit in about `tokens`.

    Each pick is the sentence that adds most of the statement's words, rare ones counting more, so
    a statement of several parts gathers a sentence for each. It stops when the words are found,
    unless asked to `fill` its room.
    """
    wanted, found = _compared(statement, passages)
    enough = math.inf if fill else len(wanted) * (_ENOUGH_PAIRS if is_chinese(statement) else 1)
    return _quotes(found, _picks(found, tokens, enough))


def one_by_one(statement: str, passages: Sequence[Passage], most: int) -> list[tuple[Passage, ...]]:
    """The likeliest sentences first, each with any that it cannot be read without."""
    _, found = _compared(statement, passages)
    counts = Counter(term for sentence in found for term in sentence.shared)
    order = sorted(
        range(len(found)), key=lambda n: -sum(1 / counts[t] for t in sorted(found[n].shared))
    )
    return [_quotes(found, _with_companions(found, n)) for n in order[:most]]


def is_foreign(statement: str, passages: Sequence[Passage]) -> bool:
    texts = (f"{p.lead} {p.text}" if is_table(p) else p.text for p in passages)
    return all(is_chinese(statement) != is_chinese(text[:2000]) for text in texts)


def is_lined(passage: Passage) -> bool:
    """Whether it is read by lines, and not by sentences."""
    return is_table(passage) or is_code(passage.title)


def overlap_of(statement: str, text: str) -> float:
    """The share of the statement's words and figures that the text holds, in any spelling."""
    wanted = _content(statement, numbers.stated)
    # Reading every figure takes most of the time, and many statements have none.
    held = _words(text) if wanted == _words(statement) else _content(text)
    return len(wanted & held) / len(wanted) if wanted else 0.0


def _compared(
    statement: str, passages: Sequence[Passage]
) -> tuple[frozenset[str], list[_Sentence]]:
    """What the statement holds, and each sentence with its share of that."""
    foreign = is_foreign(statement, passages)
    wanted = anchors(statement) if foreign else _content(statement, numbers.stated)
    content = anchors if foreign else _content
    return wanted, [
        _Sentence(passage, start, end, wanted & content(passage.text[start:end]))
        for passage in passages
        for start, end in _spans(passage)
    ]


def _spans(passage: Passage) -> Iterator[Span]:
    if not is_lined(passage):
        yield from short_spans(passage.text, _LONGEST_SENTENCE)
        return
    for start, end in line_spans(passage.text):
        # Minified code is all one line.
        step = end - start if is_table(passage) else _LONGEST_SENTENCE
        yield from ((first, min(first + step, end)) for first in range(start, end, step))


def _quotes(found: Sequence[_Sentence], picked: set[int]) -> tuple[Passage, ...]:
    spans = [(n, found[n].passage, found[n].start, found[n].end) for n in sorted(picked)]
    return tuple(runs(spans))


@lru_cache(maxsize=2000)  # each of a task's claims is compared with the same sentences
def _content(text: str, figures: Callable[[str], set[str]] = numbers.possible) -> frozenset[str]:
    return _words(text) | figures(text)


@lru_cache(maxsize=2000)
def _words(text: str) -> frozenset[str]:
    return terms(numbers.removed(text))


def _picks(found: Sequence[_Sentence], tokens: int, enough: float) -> set[int]:
    counts = Counter(term for sentence in found for term in sentence.shared)
    worth = {term: math.log(1 + len(found) / count) for term, count in counts.items()}
    sizes = [estimate_tokens(sentence.text) for sentence in found]
    picked: set[int] = set()
    held: set[str] = set()

    def gain(n: int) -> tuple[float, int]:
        words = sum(worth[t] * (_REPEATED if t in held else 1) for t in sorted(found[n].shared))
        beside = 1.2 if {n - 1, n + 1} & picked else 1
        return words * beside, -sizes[n]

    # In another language, the sentence that matters may share no word.
    left = [n for n, sentence in enumerate(found) if sentence.shared or enough == math.inf]
    left = left or list(range(len(found)))
    while left:
        best = max(left, key=gain)
        if picked and len(held) >= enough:
            if not (adding := [n for n in left if found[n].shared - held]):
                break
            best = max(adding, key=gain)
        new = _with_companions(found, best)
        tokens -= sum(sizes[n] for n in new - picked)
        picked |= new
        held.update(*(found[n].shared for n in new))
        left = [n for n in left if n not in picked and sizes[n] <= tokens]
    return picked


def _with_companions(found: Sequence[_Sentence], n: int) -> set[int]:
    """With the sentence that it points back to, and any that takes it back."""
    beside = {
        m for m in (n - 1, n + 1) if 0 <= m < len(found) and found[m].passage is found[n].passage
    }
    before = {n - 1} if n - 1 in beside and points_back(found[n].text) else set()
    after = {n + 1} if n + 1 in beside and _RETRACTION.match(found[n + 1].text) else set()
    return {n} | before | after


def runs(picked: Sequence[tuple[int, Passage, int, int]]) -> list[Passage]:
    """Joins sentences, each given by its number, passage and offsets, where they are neighbours."""
    neighbours = groupby(enumerate(picked), key=lambda pair: (pair[1][1], pair[1][0] - pair[0]))
    groups = [[sentence for _, sentence in run] for _, run in neighbours]
    return [group[0][1].cut(group[0][2], group[-1][3]) for group in groups]
