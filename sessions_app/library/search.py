"""Finds passages in collections, whether those hold documents or web pages."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine import values
from engine.errors import Outage
from engine.retrieve.fusion import fused
from sessions_app.library import nearest, ranking, vectors
from sessions_app.library.files import now_skipped
from sessions_app.library.overview import distinct, in_better_order
from sessions_app.library.search_models import SearchModels
from sessions_app.library.versions import old_versions
from sessions_app.models import Collection, Passage, Source

_CANDIDATES = 60


@dataclass(frozen=True)
class LibrarySearch:
    collections: Sequence[Collection]
    left_out: Callable[[Iterable[int]], set[int]] = old_versions
    """Given the ids of sources, returns those that only a search within them finds."""
    models: SearchModels | None = None
    on_outage: Callable[[Outage], None] = lambda _: None
    """Hears why a search went without one of the models."""

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[values.Passage]:
        return [row.passage for row in self._best(query, self._vector(query), limit, within)]

    def overview(self, query: str, limit: int) -> list[Passage]:
        """For a person to scan."""
        vector = self._vector(query)
        rows = self._best(query, vector, max(2 * limit, _CANDIDATES))
        if vector and self.models and self.models.reranker:
            try:
                rows = in_better_order(self.models.reranker, query, rows)
            except Outage as outage:
                self.on_outage(outage)
        return distinct(rows, limit)

    def _vector(self, query: str) -> list[float]:
        """Empty where there is nothing to compare it with, so that no search awaits a download."""
        if not self.models:
            return []
        embedder = self.models.embedder
        if not any(vectors.last_run(one.pk, embedder.name) for one in self.collections):
            return []
        try:
            [vector] = embedder.embed([query])
        except Outage as outage:
            self.on_outage(outage)
            return []
        return vector if any(vector) else []

    def _best(
        self, query: str, vector: Sequence[float], limit: int, within: int | None = None
    ) -> list[Passage]:
        """It looks further to make up for what is left out."""
        wanted, before = max(limit, _CANDIDATES), 0
        while True:
            found = self._ranked(query, vector, wanted, within)
            kept = self._usable(found, limit, within)
            if len(kept) == min(limit, len(found)) or len(found) <= before:
                rows = Passage.objects.with_sources().in_bulk(kept)
                return [rows[pk] for pk in kept if pk in rows]
            wanted, before = 2 * wanted, len(found)

    def _usable(self, found: dict[int, int], limit: int, within: int | None) -> list[int]:
        """The first `limit` of them. Only their sources are checked, since that reads the disk."""
        checked: set[int] = set()
        while True:
            first = dict(list(found.items())[:limit])
            if not (sources := set(first.values()) - checked):
                return list(first)
            checked |= sources
            # A file may have become ignored since its folder was last read.
            unwanted = now_skipped(Source.objects.filter(pk__in=sources))
            unwanted |= set() if within else self.left_out(sources)
            found = {pk: source for pk, source in found.items() if source not in unwanted}

    def _ranked(
        self, query: str, vector: Sequence[float], wanted: int, within: int | None
    ) -> dict[int, int]:
        """Each passage's source, best first, and with navigation after all content."""
        by_words: dict[int, float] = {}
        cosines: dict[int, float] = {}
        for collection in self.collections:
            runs = ranking.match(collection.pk, query, wanted, within)
            by_words |= (pair for scores in runs.values() for pair in scores.items())
            if vector and self.models:
                name = self.models.embedder.name
                near = nearest.shortlist(collection, name, vector, wanted, within)
                cosines |= nearest.similarities(collection, name, vector, near | runs.keys())
        ranked = fused(by_words, cosines)[: 5 * wanted]
        rows = Passage.objects.filter(pk__in=ranked).values_list("pk", "source", "kind")
        sources = {pk: source for pk, source, _ in rows}
        navigation = {pk for pk, _, kind in rows if kind == values.TextKind.NAVIGATION}
        return {
            pk: sources[pk] for pk in sorted(ranked, key=navigation.__contains__) if pk in sources
        }
