"""Finds passages in collections, whether those hold documents or web pages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine import values
from sessions_app.library import ranking
from sessions_app.models import Collection, Passage


@dataclass(frozen=True)
class LibrarySearch:
    collections: Sequence[Collection]

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[values.Passage]:
        best = self._ranked(query, limit, within)[:limit]
        rows = Passage.objects.with_sources().in_bulk(best)
        return [rows[pk].passage for pk in best if pk in rows]

    def overview(self, query: str, limit: int) -> list[Passage]:
        """For a person to scan: each document's best passage, before any document's second."""
        ranked = self._ranked(query, 3 * limit)
        sources = dict(Passage.objects.filter(pk__in=ranked).values_list("pk", "source"))
        seen: Counter[int] = Counter()
        turns = {}
        for pk in (pk for pk in ranked if pk in sources):
            turns[pk] = seen[sources[pk]]
            seen[sources[pk]] += 1
        best = sorted(turns, key=turns.__getitem__)[:limit]
        rows = Passage.objects.with_sources().in_bulk(best)
        return [rows[pk] for pk in best if pk in rows]

    def _ranked(self, query: str, runs: int, within: int | None = None) -> list[int]:
        scores: dict[int, float] = {}
        for collection in self.collections:
            scores |= ranking.match(collection.pk, query, runs, within)
        return sorted(scores, key=lambda pk: -scores[pk])
