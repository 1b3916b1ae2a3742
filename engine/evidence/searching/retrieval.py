"""Finds the passages that are worth an LLM's time."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.overlap import SEARCHES_AT_ONCE, overlap
from engine.ports import Ranker, Search
from engine.retrieve.fusion import reranked
from engine.rules.queries import without_authority
from engine.rules.sharing import interleaved
from engine.values import Passage

_HITS = 30
_HITS_PER_SOURCE_TYPE = 5


@dataclass(frozen=True)
class Hit:
    passage: Passage
    relevance: float
    """The ranker's view alone, which can be compared between questions."""
    score: float
    """Search's view and the ranker's together, as a share of the best passage's."""


def find(
    search: Search,
    ranker: Ranker,
    position: str,
    question: str,
    authority: str,
    source_types: Sequence[str] = (),
) -> list[Hit]:
    """Best first."""
    asked = without_authority(question, authority)
    queries = {asked: _HITS} | {f"{asked} {kind}": _HITS_PER_SOURCE_TYPE for kind in source_types}
    results = overlap(
        lambda number, query: search.search(f"{position}/{number}", query, queries[query]),
        queries,
        SEARCHES_AT_ONCE,
    )
    # Manuals repeat themselves word for word.
    distinct: dict[str, Passage] = {}
    for passage in interleaved(results):
        distinct.setdefault(passage.text, passage)
    found = list(distinct.values())
    judged = ranker.relevance(asked, [passage.in_context for passage in found])
    relevance, most = dict(zip(found, judged, strict=True)), max(judged, default=0) or 1
    # Ranks alone would make the second of two nearly as good as the first, however far off it is.
    scores = {p: rank * (1 + relevance[p] / most) for p, rank in reranked(found, judged).items()}
    hits = (Hit(p, relevance[p], score / max(scores.values())) for p, score in scores.items())
    return sorted(hits, key=lambda hit: -hit.score)
