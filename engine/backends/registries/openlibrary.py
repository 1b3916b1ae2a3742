"""Open Library, for books."""

from typing import ClassVar

from engine.backends.replies import dig, items, line
from engine.backends.service import Service
from engine.web.values import Pace
from engine.works.values import Listing, Mention, Scheme

_FIELDS = "key,title,subtitle,author_name,first_publish_year,publish_year"


class OpenLibrary(Service):
    name, title, url = "openlibrary", "Open Library", "https://openlibrary.org"
    lists: ClassVar[tuple[Scheme, ...]] = (Scheme.ISBN, Scheme.BOOK, Scheme.TITLE)
    pace = Pace(1, 1)

    def listings(self, mention: Mention, patience: float) -> list[Listing]:
        """Its search takes an ISBN too, and gives the authors' names, which an edition lacks."""
        asked = {"isbn": mention.key} if mention.key else {"title": mention.title.partition(":")[0]}
        params = asked | {"fields": _FIELDS, "limit": "10"}
        books = items(self.fetch("/search.json", patience, "docs", params=params), "docs")
        if books or not mention.key:
            return list(map(self._listing, books))
        # Its search lags behind its catalogue.
        edition = self.fetch(f"/isbn/{mention.key}.json", patience, "key", may_lack=True)
        return [self._listing(edition)] if edition else []

    def _listing(self, book: object) -> Listing:
        years = [dig(book, "first_publish_year"), *items(book, "publish_year")]
        return Listing(
            title=": ".join(filter(None, [line(book, "title"), line(book, "subtitle")])),
            url=self.url + line(book, "key"),
            authors=tuple(map(line, items(book, "author_name"))),
            years=tuple(year for year in years if isinstance(year, int)),
        )
