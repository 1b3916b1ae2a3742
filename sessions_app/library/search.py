"""Finds passages in collections, whether those hold documents or web pages."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine import values
from sessions_app.library import ranking
from sessions_app.library.files import now_skipped
from sessions_app.library.versions import old_versions
from sessions_app.models import Collection, Passage, Source


@dataclass(frozen=True)
class LibrarySearch:
    collections: Sequence[Collection]
    left_out: Callable[[Iterable[int]], set[int]] = old_versions
    """Given the ids of sources, returns those that only a search within them finds."""

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[values.Passage]:
        best = list(self._ranked(query, limit, within))[:limit]
        rows = Passage.objects.with_sources().in_bulk(best)
        return [rows[pk].passage for pk in best if pk in rows]

    def overview(self, query: str, limit: int) -> list[Passage]:
        """For a person to scan: each document's best passage, before any document's second."""
        sources = self._ranked(query, 3 * limit)
        seen: Counter[int] = Counter()
        turns = {}
        for pk in sources:
            turns[pk] = seen[sources[pk]]
            seen[sources[pk]] += 1
        best = sorted(turns, key=turns.__getitem__)[:limit]
        rows = Passage.objects.with_sources().in_bulk(best)
        return [rows[pk] for pk in best if pk in rows]

    def _ranked(self, query: str, runs: int, within: int | None = None) -> dict[int, int]:
        """Each passage's source, best first. It looks further to make up for what is left out."""
        wanted, found = runs, self._matches(query, runs, within)
        while True:
            sources = set(found.values())
            # A file may have become ignored since its folder was last read.
            unwanted = now_skipped(Source.objects.filter(pk__in=sources))
            unwanted |= set() if within else self.left_out(sources)
            kept = {pk: source for pk, source in found.items() if source not in unwanted}
            if not unwanted or len(kept) >= wanted:
                return kept
            runs *= 2
            if len(more := self._matches(query, runs, within)) <= len(found):
                return kept
            found = more

    def _matches(self, query: str, runs: int, within: int | None) -> dict[int, int]:
        scores: dict[int, float] = {}
        for collection in self.collections:
            scores |= ranking.match(collection.pk, query, runs, within)
        sources = dict(Passage.objects.filter(pk__in=scores).values_list("pk", "source"))
        return {
            pk: sources[pk] for pk in sorted(scores, key=lambda pk: -scores[pk]) if pk in sources
        }
