"""Search results for a person to scan: reranked, and with neighbours shown as one."""

from collections.abc import Sequence

from django.db.models.functions import Substr

from engine.evidence.tables.rows import is_table
from engine.language import is_chinese
from engine.ports import Ranker
from engine.retrieve.fusion import reranked
from engine.values import TextKind
from sessions_app.models import Passage, Source

_RERANKED = 12  # about 120 ms on two cores
_LONGEST_JOINED = 1900  # two whole passages
_WIDEST_GAP = 4  # a blank line, or a space


def in_better_order(ranker: Ranker, query: str, rows: Sequence[Passage]) -> list[Passage]:
    """The reranker knows English only, so Chinese passages keep their places."""
    known = [
        row
        for row in rows[:_RERANKED]
        if row.kind != TextKind.NAVIGATION and not (is_chinese(query) or is_chinese(row.text))
    ]
    better = iter(reranked(known, ranker.relevance(query, [r.passage.in_context for r in known])))
    return [next(better) if row in known else row for row in rows]


def distinct(rows: Sequence[Passage], limit: int) -> list[Passage]:
    """The first `limit` results. A passage that adjoins a better one of its section joins it."""
    results: list[Passage] = []
    for row in rows:
        if earlier := next((one for one in results if _adjoin(one, row)), None):
            _extend(earlier, row)
        elif len(results) < limit:
            results.append(row)
    return results


def _adjoin(one: Passage, other: Passage) -> bool:
    if (one.source_id, one.heading) != (other.source_id, other.heading):
        return False
    if one.lead != other.lead and (is_table(one.passage) or is_table(other.passage)):
        return False
    start, end = _span_of(one, other)
    gap = end - start - len(one.text) - len(other.text)
    same_page = one.passage.page == other.passage.page
    return gap <= _WIDEST_GAP and end - start <= _LONGEST_JOINED and same_page


def _extend(row: Passage, neighbour: Passage) -> None:
    """Only in memory."""
    row.lead = min(row, neighbour, key=lambda one: one.start).lead
    row.start, end = _span_of(row, neighbour)
    part = Substr("text", row.start + 1, end - row.start)
    row.text = Source.objects.values_list(part, flat=True).get(pk=row.source_id)


def _span_of(*rows: Passage) -> tuple[int, int]:
    return min(row.start for row in rows), max(row.start + len(row.text) for row in rows)
