"""Makes one ranking out of several services' results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace

from engine.text.terms import coverage
from engine.web.urls import canonical
from engine.web.values import Result

# Ranks count as 1 / (_DAMPING + rank), so that first place does not dwarf second.
_DAMPING = 5


def merged(query: str, rankings: Sequence[Sequence[Result]]) -> list[Result]:
    """Best first, each page once. Every service has a first result, however poor, so what a
    result shows of the query's words counts too."""
    scores: defaultdict[str, float] = defaultdict(float)
    results: dict[str, Result] = {}
    for ranking in rankings:
        best_ranks = {canonical(r.url): n for n, r in reversed(list(enumerate(ranking)))}
        for key, rank in reversed(best_ranks.items()):
            scores[key] += 1 / (_DAMPING + rank)
            results[key] = _filled(results.get(key, ranking[rank]), ranking[rank])

    def score(key: str) -> float:
        shown = results[key]
        return scores[key] * (1 + coverage(query, f"{shown.title} {shown.snippet}"))

    return [results[key] for key in sorted(results, key=lambda key: -score(key))]


def _filled(first: Result, second: Result) -> Result:
    """With what only the second knows. A paper's own record goes before a search engine's."""
    if second.is_paper and not first.is_paper:
        first, second = second, first
    empty = (field.name for field in fields(Result) if not getattr(first, field.name))
    return replace(first, **{name: getattr(second, name) for name in empty})
