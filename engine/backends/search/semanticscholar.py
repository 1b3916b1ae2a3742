"""Semantic Scholar. Without a key it is mostly throttled, so it then runs only when named."""

from engine.backends.replies import day, dig, items, line
from engine.backends.search.base import BATCH, Searcher
from engine.sources.readers.metadata import byline
from engine.web.values import Batch, Pace, Query, Result

_FIELDS = "title,year,publicationDate,authors,abstract,externalIds,openAccessPdf"


class SemanticScholar(Searcher):
    name, title, url = "semanticscholar", "Semantic Scholar", "https://api.semanticscholar.org"
    variable, on_by_default = "SEMANTIC_SCHOLAR_API_KEY", False
    serves = ("papers", "preprints", "proceedings", "surveys", "data", "benchmarks")
    english_only = needs_every_word = True
    pace = Pace(1, 1)

    @property
    def headers(self) -> dict[str, str]:
        return {"x-api-key": self.setting} if self.setting else {}

    def search(self, query: Query, patience: float) -> Batch:
        params = {
            "query": query.text.replace("-", " "),  # a hyphenated word matches nothing there
            "fields": _FIELDS,
            "limit": BATCH,
            "offset": query.page * BATCH,
        }
        if query.bounds.has_dates:
            params["publicationDateOrYear"] = "{}:{}".format(*query.bounds.span)
        # With no hits there is no "data".
        reply = self.fetch("/graph/v1/paper/search", patience, "total", params=params)
        return Batch(tuple(map(_result, items(reply, "data"))), bool(dig(reply, "next")))


def _result(row: object) -> Result:
    doi, own = line(row, "externalIds", "DOI"), line(row, "paperId")
    return Result(
        url=f"https://doi.org/{doi}" if doi else f"https://www.semanticscholar.org/paper/{own}",
        title=line(row, "title"),
        snippet=line(row, "abstract"),
        published=day(row, "publicationDate") or day(row, "year"),
        author=byline([line(author, "name") for author in items(row, "authors")]),
        doi=doi,
        is_paper=True,
        pdf=line(row, "openAccessPdf", "url"),
        abstract=line(row, "abstract"),
    )
