"""Finds where a statement names a table's rows, columns or groups."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.evidence.tables.notes import bare
from engine.text.clauses import overlap
from engine.text.glossary import Word, glossed, senses
from engine.text.headings import with_whole_dates
from engine.text.periods import without_periods
from engine.text.sentences import Span

_NOTE = re.compile(r"[(（][^()（）]*[)）]|\[\w\]|\battributable to .*")
# Prose leaves these out and means the same.
_OPTIONAL = senses(
    "amount actual consolidated count ended ending figure fiscal frequency level net number rate"
    " result total value year 额 数 量"
)
_COST = "cost"
_RESULTS = senses("revenue profit")


class _Match(NamedTuple):
    fit: tuple[int, bool, int, int]
    """How many words match, whether all do, how many to the letter, and how closely they stand."""
    span: Span
    name: str


def mentions(statement: str, names: Iterable[str]) -> dict[Span, frozenset[str]]:
    """Where several fit the same words, the best one has them. If none is best, none does."""
    distinct = [name for name in dict.fromkeys(names) if not is_generic(name)]
    needs = [needed(name) for name in distinct]
    # Among "Lake Senna" and "Lake Brode", "Senna" will do.
    common = frozenset.intersection(*needs) if len(set(needs)) > 1 else frozenset()
    matches = [match for name in distinct for match in _matches(glossed(statement), name, common)]
    found: dict[Span, frozenset[str]] = {}
    for match in sorted(matches, reverse=True):
        if not overlap(match.span, found):
            tied = frozenset(m.name for m in matches if m[:2] == match[:2])
            found[match.span] = tied if len({_all(name) for name in tied}) == 1 else frozenset()
    return {span: found[span] for span in sorted(found) if found[span]}


def is_generic(name: str) -> bool:
    """Such as "Total" or "2024", which a statement has no need to name in words."""
    return not needed(name)


@lru_cache(maxsize=10_000)
def needed(name: str) -> frozenset[str]:
    """The senses by which it is known."""
    words = senses(without_periods(with_whole_dates(_NOTE.sub(" ", name)))) - _OPTIONAL
    # "Research and development expenses" is "R&D", but "cost of sales" is not "sales".
    return words - {_COST} if len(words) > 1 and not words & _RESULTS else words


def _all(name: str) -> frozenset[str]:
    return senses(without_periods(name))


def _matches(said: Sequence[Word], name: str, common: frozenset[str]) -> Iterator[_Match]:
    own = glossed(text := without_periods(bare(name)))
    known = {word.stem: word.sense for word in own} | {word.sense: word.sense for word in own}
    hits = [
        (place, word, sense)
        for place, word in enumerate(said)
        if (sense := known.get(word.sense) or known.get(word.stem))
    ]
    wanted = needed(name) - common or needed(name)
    for run in _runs(hits):
        held = {sense for _, _, sense in run}
        missing = [text[word.start : word.end] for word in own[1:] if word.sense in wanted - held]
        # A long label may be shortened, but not by a name or a number.
        is_enough = 2 * len(wanted & held) > len(wanted) and all(map(_is_plain, missing))
        if wanted <= held or is_enough:
            literal = len({word.stem for _, word, _ in run} & {word.stem for word in own})
            fit = (len(held), wanted <= held, literal, run[0][0] - run[-1][0])
            yield _Match(fit, (run[0][1].start, run[-1][1].end), name)


def _is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and word.islower()


def _runs(hits: Sequence[tuple[int, Word, str]]) -> list[list[tuple[int, Word, str]]]:
    """Of a name's words, each once, with no more than a figure between two."""
    runs: list[list[tuple[int, Word, str]]] = []
    for hit in hits:
        if runs and hit[0] - runs[-1][-1][0] <= 2 and all(hit[2] != one[2] for one in runs[-1]):
            runs[-1].append(hit)
        else:
            runs.append([hit])
    return runs
