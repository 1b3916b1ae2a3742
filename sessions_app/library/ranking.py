"""BM25 over one collection, the same on both databases.

PostgreSQL's own ranking ignores how rare a word is, and FTS5's counts it over all collections and
scores every row that holds any word. So the index only gives a shortlist, which is scored here.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest

from sessions_app.database import sql
from sessions_app.library.fulltext import fulltext
from sessions_app.library.runs import TIERS, Run, as_written, query_terms, token

_K1, _B = 1.2, 0.75  # BM25's usual constants
_ENOUGH_MATCHES = 5000
_SHORTLIST = 100
_EVERYWHERE = (0, 2**63 - 1)

Scores = dict[int, dict[int, float]]
"""For each of the best runs, its passages' scores. Both are by id."""


def match(collection: int, query: str, runs: int, source: int | None) -> Scores:
    terms = query_terms(query)
    sizes = sql("SELECT runs, length FROM library_sizes WHERE collection = %s", collection)
    if not (terms and sizes and all(sizes[0])):
        return {}
    [(total, length)] = sizes
    tokens = {(term, tier): token(collection, tier, term) for term in terms for tier in TIERS}
    counts = dict(zip(tokens.values(), fulltext().count(list(tokens.values())), strict=True))
    holders = {term: sum(counts[tokens[term, tier]] for tier in TIERS) for term in terms}
    rarity = {term: _rarity(count, total) for term, count in holders.items() if count}
    weights = {
        name: rarity[term] * _saturated(tier, 1)
        for (term, tier), name in tokens.items()
        if counts[name]
    }
    if source is None:
        weights, span = dict(_most_telling(weights, counts)), _EVERYWHERE
    else:
        span = _span_of(collection, source)
    shortlist = _shortlist(weights, span, max(_SHORTLIST, 2 * runs))
    written = {as_written(term): value for term, value in rarity.items()}
    return _scored(shortlist, written, length / total, runs)


def _rarity(holders: int, total: int) -> float:
    return math.log((total + 1) / (min(holders, total) + 0.5))


def _saturated(times: int, relative_length: float) -> float:
    return times * (_K1 + 1) / (times + _K1 * (1 - _B + _B * relative_length))


def _most_telling(weights: dict[str, float], counts: dict[str, int]) -> Iterator[tuple[str, float]]:
    """In a large collection the commonest words would take most of the time, and decide least."""
    matches = 0
    for name in sorted(weights, key=weights.__getitem__, reverse=True):
        if matches < _ENOUGH_MATCHES:
            yield name, weights[name]
        matches += counts[name]


def _span_of(collection: int, source: int) -> tuple[int, int]:
    own = "FROM library_runs WHERE collection = %s AND source = %s"
    [(first, last)] = sql(f"SELECT min(id + 0), max(id + 0) {own}", collection, source)
    return first or 0, last or 0


def _shortlist(weights: dict[str, float], span: tuple[int, int], size: int) -> list[int]:
    scores: defaultdict[int, float] = defaultdict(float)
    found = fulltext().find(list(weights), *span) if weights else []
    for weight, ids in zip(weights.values(), found, strict=True):
        for pk in ids:
            scores[pk] += weight
    return nlargest(size, sorted(scores), key=scores.__getitem__)


def _scored(ids: list[int], rarity: dict[str, float], usual_length: float, runs: int) -> Scores:
    def score(stems: str, run: Run) -> float:
        relative = run.length / usual_length
        return sum(
            value * _saturated(times, relative)
            for term, value in rarity.items()
            if (times := stems.count(term))
        )

    wanted = ", ".join(map(str, [0, *ids]))
    rows = sql(f"SELECT passages, stems FROM library_runs WHERE id IN ({wanted}) ORDER BY id")
    whole = [(score(stems, Run(stems)), passages, Run(stems)) for passages, stems in rows]
    scores: Scores = {}
    for run_score, passages, run in nlargest(runs, whole, key=lambda row: row[0]):
        own = [score(line, run) for line in run.stems.split("\n")[1:]]
        members = list(map(int, passages.split()))
        scores[members[0]] = dict(_shared(members, run_score, own))
    return scores


def _shared(ids: list[int], run_score: float, own: list[float]) -> Iterator[tuple[int, float]]:
    """A run's best passage gets the run's whole score, and the others their share of it."""
    if not max(own):  # only the title matched
        yield ids[0], run_score
    for pk, score in zip(ids, own, strict=True):
        if score:
            yield pk, run_score * score / max(own)
