"""OpenAlex, an open index of scholarly works."""

import re

import httpx

from engine.backends.replies import day, dig, items, line
from engine.backends.search.base import BATCH, Searcher
from engine.errors import Outage
from engine.sources.readers.metadata import byline
from engine.web.values import Batch, Pace, Query, Result

_FIELDS = (
    "id,doi,display_name,publication_date,publication_year,is_retracted,authorships,"
    "abstract_inverted_index,best_oa_location"
)


class OpenAlex(Searcher):
    name, title, url = "openalex", "OpenAlex", "https://api.openalex.org"
    variable = "OPENALEX_API_KEY"
    serves = ("papers", "proceedings", "surveys", "textbooks", "data", "databases", "reports")
    needs_every_word = True
    pace = Pace(10, 1)

    @property
    def headers(self) -> dict[str, str]:
        """In a header, which no log of addresses shows."""
        return {"Authorization": f"Bearer {self.setting}"} if self.setting else {}

    @property
    def limit_advice(self) -> str:
        if self.setting:
            return f"A free key in {self.variable} allows about 1,000 searches a day."
        return (
            "Without a key it allows about 100 searches a day. "
            f"Set {self.variable} to a free key for ten times as many."
        )

    def search(self, query: Query, patience: float) -> Batch:
        narrowed = {}
        if query.bounds.has_dates:
            span = "from_publication_date:{},to_publication_date:{}".format(*query.bounds.span)
            narrowed["filter"] = span
        rows = self.works(patience, query.text, page=query.page + 1, **narrowed)
        return Batch(tuple(map(result_of, rows)), has_more=len(rows) == BATCH)

    def works(self, patience: float, words: str, **more: str | int) -> list[object]:
        # Marks such as * and ? are operators there.
        params = {"search": re.sub(r"[^\w.-]+", " ", words), "per_page": BATCH, "select": _FIELDS}
        return items(self.fetch("/works", patience, "results", params=params | more), "results")

    def refusal(self, response: httpx.Response) -> Outage:
        if response.status_code == httpx.codes.FORBIDDEN:  # its word for "too fast"
            return self.throttled(None)
        return super().refusal(response)


def result_of(row: object) -> Result:
    abstract = _abstract(dig(row, "abstract_inverted_index"))
    return Result(
        url=line(row, "doi") or line(row, "id"),
        title=line(row, "display_name"),
        snippet=abstract,
        published=day(row, "publication_date") or day(row, "publication_year"),
        author=byline(authors_of(row)),
        doi=line(row, "doi").removeprefix("https://doi.org/"),
        retracted=dig(row, "is_retracted") is True,
        is_paper=True,
        pdf=line(row, "best_oa_location", "pdf_url"),
        abstract=abstract,
    )


def authors_of(row: object) -> list[str]:
    return [line(one, "author", "display_name") for one in items(row, "authorships")]


def _abstract(index: object) -> str:
    """It comes as each word with its positions."""
    words = index if isinstance(index, dict) else {}
    placed = {n: word for word in words for n in items(words, word) if isinstance(n, int)}
    return line(" ".join(placed[n] for n in sorted(placed)))
