"""arXiv, whose API answers in Atom."""

import re
from typing import Any

import httpx
from lxml import etree

from engine.backends.http import retry_after
from engine.backends.search.base import BATCH, Searcher
from engine.errors import Outage
from engine.sources.readers.dates import loose_date
from engine.sources.readers.metadata import byline
from engine.text.sentences import one_line
from engine.web.values import Batch, Pace, Query, Result

_ATOM = "{http://www.w3.org/2005/Atom}"
_WITHDRAWN = re.compile(
    r"(?:paper|article|submission) (?:has been|is|was) withdrawn", re.IGNORECASE
)


class Arxiv(Searcher):
    name, title, url = "arxiv", "arXiv", "https://export.arxiv.org"
    serves = ("papers", "preprints", "proceedings", "proofs", "surveys", "benchmarks")
    site, english_only, needs_every_word = "arxiv.org", True, True
    pace = Pace(1, 3, at_once=1)

    def search(self, query: Query, patience: float) -> Batch:
        wanted = [f'all:"{word}"' for word in query.text.split()]
        if query.bounds.has_dates:
            wanted.append(
                "submittedDate:[{:%Y%m%d}0000 TO {:%Y%m%d}2359]".format(*query.bounds.span)
            )
        entries = self.entries(
            patience, search_query=" AND ".join(wanted), start=query.page * BATCH, max_results=BATCH
        )
        return Batch(tuple(map(result_of, entries)), has_more=len(entries) == BATCH)

    def entries(self, patience: float, **params: str | int) -> list[etree._Element]:
        return list(self.fetch("/api/query", patience, "feed", params=params))

    def parsed(self, response: httpx.Response, expects: str) -> Any:
        try:
            feed = etree.fromstring(response.content, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise self.garbled() from error
        entries = [entry for entry in feed.iterfind(f"{_ATOM}entry") if _text(entry, "title")]
        if feed.tag != _ATOM + expects or any("/api/errors" in _text(e, "id") for e in entries):
            raise self.garbled()
        return entries

    def refusal(self, response: httpx.Response) -> Outage:
        if response.status_code == httpx.codes.NOT_ACCEPTABLE:  # how its CDN throttles
            return self.throttled(retry_after(response))
        return super().refusal(response)


def result_of(entry: etree._Element) -> Result:
    pdf, abstract = entry.find(f"{_ATOM}link[@title='pdf']"), _text(entry, "summary")
    return Result(
        url=_secure(_text(entry, "id")),
        title=_text(entry, "title"),
        snippet=abstract,
        published=loose_date(_text(entry, "published")),
        author=byline(authors_of(entry)),
        retracted=bool(_WITHDRAWN.search(f"{abstract[:200]} {entry.findtext('{*}comment')}")),
        is_paper=True,
        pdf="" if pdf is None else _secure(pdf.get("href", "")),
        abstract=abstract,
    )


def authors_of(entry: etree._Element) -> list[str]:
    return [_text(author, "name") for author in entry.iterfind(f"{_ATOM}author")]


def _text(element: etree._Element, name: str) -> str:
    return one_line(element.findtext(_ATOM + name) or "")


def _secure(url: str) -> str:
    return url.replace("http://arxiv.org", "https://arxiv.org")
