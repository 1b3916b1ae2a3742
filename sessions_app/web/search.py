"""A session's search: over its documents, and over the pages that it gathers from the web."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from engine.errors import Outage, Unreadable
from engine.overlap import overlap
from engine.rules.sharing import interleaved
from engine.values import Passage, Section, StepKind
from engine.web.bounds import Bounds
from engine.web.harvest import PAGES_AT_ONCE, harvest
from engine.web.urls import canonical
from engine.web.values import Query, Result
from sessions_app.actions.pages import note_gap, note_unreached, save_page, save_unread
from sessions_app.database import borrowed_connection
from sessions_app.jobs.recording import RecordingNotebook
from sessions_app.library import sections
from sessions_app.library.embedding import wait_briefly
from sessions_app.library.reading import notices_of
from sessions_app.library.search import LibrarySearch
from sessions_app.library.versions import versions_for
from sessions_app.models import Collection, LibraryFile, Session, Source
from sessions_app.web.access import WebAccess


@dataclass(frozen=True)
class WebSearch:
    library: LibrarySearch
    pages: LibrarySearch
    access: WebAccess
    notebook: RecordingNotebook
    wanted: int
    """Pages for each query."""
    domain_types: Sequence[str] = ()
    source_types: Sequence[str] = ()

    @property
    def reaches_out(self) -> bool:
        return self._session.web

    @property
    def _session(self) -> Session:
        return self.notebook.job.session

    @property
    def _usable(self) -> QuerySet[Source]:
        return versions_for(self._session.pk)

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[Passage]:
        """In turns, since scores in a few pages cannot be compared with those in a library."""
        halves = self.library, self.pages
        return interleaved(half.search(position, query, limit, within) for half in halves)[:limit]

    def contents(self, source: int) -> list[Section]:
        return sections.contents(self._usable, source)

    def section(self, source: int, section: Section) -> list[Passage]:
        return sections.passages_between(self._usable, source, section.start, section.end)

    def around(self, passage: Passage, characters: int) -> list[Passage]:
        start, end = passage.start - characters, passage.end + characters
        return sections.passages_between(self._usable, passage.source, start, end)

    def among(self, source_types: Sequence[str]) -> "WebSearch":
        return replace(self, source_types=source_types)

    def gather(self, position: str, query: str, language: str, sites: Sequence[str] = ()) -> None:
        bounds, types = self._session.reach.bounds, self.source_types
        if sites:
            bounds = replace(
                bounds, allowed=tuple(s for s in sites if bounds.admits(f"https://{s}"))
            )
            if not bounds.allowed:
                return
        hint = types[0] if types and language == "en" else ""
        found = self.access.search.search(
            Query(query, language, bounds, hint),
            types and [*types, *self.domain_types],
            self.wanted,
        )
        if not found.answered and not self._has_other_sources():
            raise Outage(" ".join(found.failures.values()))
        for service, cause in found.failures.items():
            note_unreached(self.notebook.job, service, f"some searches went without it. {cause}")
        read = self._read(found.results[: self.wanted], bounds)
        # The next best stand in for those that could not be read, once.
        read += self._read(found.results[self.wanted : 2 * self.wanted - read], bounds)
        _await_vectors_of(self.pages, self.pages.collections)
        if found.answered:
            outcome = f"{len(found.results)} results, {read} of them read."
            self.notebook.think(StepKind.OBSERVATION, f"Searched the web for “{query}”: {outcome}")

    def read_supplied(self) -> None:
        """A page that the user asks for is read whatever its date."""
        reach = self._session.reach
        self._read(
            [Result(url) for url in reach.urls], replace(reach.bounds, since=None, until=None)
        )

    def await_vectors(self) -> None:
        """Of a few documents. Otherwise it says how far search goes by words."""
        if _await_vectors_of(self.library, [*self.library.collections, *self.pages.collections]):
            self.notebook.think(
                StepKind.OBSERVATION,
                "Search by meaning is being prepared. Until a passage has had its turn, "
                "it is found by its words.",
            )

    def _has_other_sources(self) -> bool:
        supplied = (self._earlier_outcome(Result(url)) for url in self._session.urls)
        return bool(self.library.collections) or "" in supplied

    def _read(self, results: Sequence[Result], bounds: Bounds) -> int:
        """How many are at hand. Each is stored as it arrives, so a slow one holds up no other."""
        return sum(overlap(lambda _, result: self._take(result, bounds), results, PAGES_AT_ONCE))

    def _take(self, result: Result, bounds: Bounds) -> bool:
        if (problem := self._earlier_outcome(result)) is not None:
            return not problem
        try:
            page = harvest(self.access.reader, self.access.catalogue, result, bounds)
        except Unreadable as failure:
            save_unread(self.notebook.job, result.url, str(failure))
            return False
        for notice in notices_of(page.document).splitlines():
            note_gap(self.notebook.job, page.url, notice)
        save_page(self._session, result.url, page)
        return True

    @borrowed_connection()
    def _earlier_outcome(self, result: Result) -> str | None:
        """What a followed-up session read counts too, but not what it failed to."""
        known = LibraryFile.objects.filter(
            collection__in=self.pages.collections, location=canonical(result.url)
        )
        rows = known.values_list("collection", "problem")
        return min((p for own, p in rows if not p or own == self._session.pages_id), default=None)


def _await_vectors_of(search: LibrarySearch, collections: Sequence[Collection]) -> bool:
    """Whether some are still being made. The search hears why, if they cannot be."""
    if not search.models:
        return False
    ready = wait_briefly(collections, search.models.embedder.name)
    if ready.problem:
        search.on_outage(Outage(ready.problem))
    return ready.is_under_way
