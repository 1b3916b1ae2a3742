"""Checks statements against the sources that come with them, without any search."""

from collections.abc import Sequence
from itertools import groupby

from engine.evidence.judges.selection import overlap_of, select
from engine.ports import Case, Judge
from engine.rules.verdicts import MOST_OTHER_SOURCES, Provenances, weigh
from engine.values import Assessment, Passage, Verdict

NO_EVIDENCE = "it comes with no evidence"

_GLANCE = 200  # tokens


def check(
    judge: Judge, position: str, cases: Sequence[Case], provenance: Provenances
) -> list[Assessment]:
    """Each source is judged alone, so that one which disagrees is not drowned by the rest."""
    apart = [_by_source(case) for case in cases]
    views = iter(judge.judge(f"{position}/apart", [part for parts in apart for part in parts]))
    results = [
        _weighed(case, [next(views) for _ in parts], provenance)
        for case, parts in zip(cases, apart, strict=True)
    ]
    pooled = {
        number: case
        for number, (case, result) in enumerate(zip(cases, results, strict=True))
        if result.verdict is Verdict.UNVERIFIED and _needs_several(case, apart[number])
    }
    together = judge.judge(f"{position}/together", list(pooled.values()))
    for number, view in zip(pooled, together, strict=True):
        if view.verdict is not Verdict.DISPUTED and (
            view.verdict is not Verdict.UNVERIFIED or view.confidence > results[number].confidence
        ):
            results[number] = weigh(cases[number].statement, [view], provenance)
    return results


def _by_source(case: Case) -> list[Case]:
    """The sources that share most words with the statement, closest first."""
    ordered = sorted(case.passages, key=lambda passage: passage.source)
    parts = [Case(case.statement, tuple(own)) for _, own in groupby(ordered, lambda p: p.source)]
    if len(parts) > 1:
        parts.sort(key=lambda part: -_share(part.statement, part.passages))
    return parts[: 1 + MOST_OTHER_SOURCES]


def _weighed(case: Case, views: list[Assessment], provenance: Provenances) -> Assessment:
    if not views:
        return Assessment(Verdict.UNVERIFIED, reason=NO_EVIDENCE)
    if unchecked := [view for view in views if view.verdict is Verdict.UNCHECKED]:
        return unchecked[0]
    return weigh(case.statement, sorted(views, key=lambda view: -view.confidence), provenance)


def _needs_several(case: Case, parts: Sequence[Case]) -> bool:
    if len(parts) < 2:
        return False
    return _share(case.statement, case.passages) > _share(case.statement, parts[0].passages)


def _share(statement: str, passages: Sequence[Passage]) -> float:
    quotes = select(statement, passages, _GLANCE)
    return overlap_of(statement, " ".join(quote.in_context for quote in quotes))
