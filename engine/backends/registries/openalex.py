"""OpenAlex as a registry. Looking up a DOI costs nothing of its daily budget."""

from typing import ClassVar
from urllib.parse import quote

from engine.backends.search.openalex import OpenAlex, authors_of, result_of
from engine.works.values import Listing, Mention, Scheme


class OpenAlexWorks(OpenAlex):
    lists: ClassVar[tuple[Scheme, ...]] = (Scheme.DOI, Scheme.PAPER, Scheme.BOOK, Scheme.TITLE)

    def listings(self, mention: Mention, patience: float) -> list[Listing]:
        if not mention.key:
            return list(map(_listing, self.works(patience, mention.title.lower())))
        work = self.fetch(f"/works/doi:{quote(mention.key)}", patience, "id", may_lack=True)
        return [_listing(work)] if work else []


def _listing(row: object) -> Listing:
    work = result_of(row)
    years = (work.published.year,) if work.published else ()
    return Listing(work.title, work.url, tuple(authors_of(row)), years, work.retracted)
