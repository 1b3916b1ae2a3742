"""A search result as a person sees it: an excerpt around the match, with the words marked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from urllib.parse import urlencode

from django.urls import reverse

from engine.errors import Outage
from engine.evidence.tables.rows import is_table
from engine.sources.passages import page_at
from engine.text.matches import Match, matches_in, variety
from sessions_app.library.embedding import Coverage, coverage
from sessions_app.library.search import LibrarySearch
from sessions_app.library.search_models import search_models
from sessions_app.model_process import shared_models
from sessions_app.models import Collection, Passage

Parts = list[tuple[str, bool]]
"""A text in pieces, each with whether it is marked."""

MAX_QUERY_CHARACTERS = 1000

_HITS = 20
_EXCERPT = 300
_BEFORE_THE_MATCH = 80


@dataclass(frozen=True)
class Hit:
    row: Passage
    query: str

    @cached_property
    def matches(self) -> list[Match]:
        return matches_in(self.row.text, self.query)

    @property
    def page(self) -> int | None:
        """That of the match, since a passage may run over a page break. In code, its line."""
        return self._page_of(self._best_match)

    @property
    def place(self) -> str:
        return replace(self.row.passage, page=self.page).place

    @property
    def marked_path(self) -> Parts:
        return marked(replace(self.row.passage, page=None).place, self.query)

    @property
    def marked_lead(self) -> Parts:
        """A row's figures say nothing without its headers."""
        return marked(self.row.lead, self.query) if is_table(self.row.passage) else []

    @cached_property
    def excerpt(self) -> str:
        text = self.row.text
        start = max(0, min(self._best_match - _BEFORE_THE_MATCH, len(text) - _EXCERPT))
        end = start + _EXCERPT
        # Between words, where the script has spaces.
        if start and (space := text.find(" ", start, min(start + 30, self._best_match))) >= 0:
            start = space + 1
        if end < len(text) and (space := text.rfind(" ", end - 30, end)) >= 0:
            end = space
        return "…" * (start > 0) + text[start:end].strip() + "…" * (end < len(text))

    @property
    def marked_excerpt(self) -> Parts:
        return marked(self.excerpt, self.query)

    @property
    def url(self) -> str:
        row = self.row
        where = {"start": row.start, "end": row.start + len(row.text), "q": self.query}
        return f"{reverse('source-text', args=[row.source_id])}?{urlencode(where)}#quote"

    @cached_property
    def _best_match(self) -> int:
        """The offset at which most of the query's words begin to follow, on one page."""
        pages = groupby(self.matches, lambda match: self._page_of(match.start))
        on_page = max((list(own) for _, own in pages), key=variety, default=[])
        reach = _EXCERPT - _BEFORE_THE_MATCH - 30

        def following(first: Match) -> int:
            return variety([one for one in on_page if 0 <= one.start - first.start < reach])

        return max(on_page, key=following).start if on_page else 0

    def _page_of(self, offset: int) -> int | None:
        return page_at(self.row.source.page_starts, self.row.start + offset)


def hits_in(
    collections: Sequence[Collection],
    query: str,
    on_outage: Callable[[Outage], None] = lambda _: None,
) -> list[Hit]:
    query, models = query[:MAX_QUERY_CHARACTERS], search_models(shared_models(), for_person=True)
    rows = LibrarySearch(collections, models=models, on_outage=on_outage).overview(query, _HITS)
    return [Hit(row, query) for row in rows]


def meaning_in(collections: Sequence[Collection]) -> Coverage | None:
    """How far they can be searched by meaning. None where that is turned off."""
    models = search_models(shared_models())
    return coverage(collections, models.embedder.name) if models else None


def leaves_out_chinese(query: str) -> bool:
    models = search_models(shared_models())
    return models is not None and models.leave_out(query)


def marked(text: str, query: str) -> Parts:
    parts, done = [], 0
    for start, end, _ in matches_in(text, query):
        parts += [(text[done:start], False), (text[start:end], True)]
        done = end
    return [part for part in (*parts, (text[done:], False)) if part[0]]
