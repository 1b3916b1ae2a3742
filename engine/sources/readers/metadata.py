"""What a web page says about itself. Its body is no guide: that may list other works."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lxml import etree

from engine.sources.readers.dates import loose_date
from engine.text.characters import tidy
from engine.text.sentences import one_line

DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/[A-Za-z\d._;()/:<>+-]*[A-Za-z\d)]")

_DATES = (
    *("citation_publication_date", "citation_date", "article:published_time", "datepublished"),
    *("dc.date", "dcterms.issued", "pubdate", "publishdate", "date"),
)
_CONTENT = re.compile(r"Article$|Posting$|^(?:APIReference|Legislation|QAPage|Report)$")
_MOST_AUTHORS = 3


@dataclass(frozen=True)
class Metadata:
    title: str
    author: str
    published: str | None
    doi: str
    genre: str
    is_paid: bool
    summary: str
    body: str
    """Its text, as given to search engines."""


def metadata_of(root: etree._Element) -> Metadata:
    tags: defaultdict[str, list[str]] = defaultdict(list)
    for tag in root.iter("meta"):
        name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
        if content := one_line(tag.get("content", "")):
            tags[name.lower()].append(content)
    stamps = (
        t
        for t in root.iter("time")
        if t.get("itemprop") == "datePublished" or "pubdate" in t.attrib
    )
    tags["datepublished"] += [stamp.get("datetime") or stamp.text or "" for stamp in stamps]
    if len(set(tags["datepublished"])) > 1:  # those of the articles that it lists
        del tags["datepublished"]
    if len(set(tags["citation_title"])) > 1:  # a list of papers, none of which it is
        tags = defaultdict(list, {k: v for k, v in tags.items() if not k.startswith("citation_")})
    linked = _linked_data(root)
    titles = [*tags["citation_title"], one_line(root.findtext("head/title") or "")]
    dates = [*(day for name in _DATES for day in tags[name]), *_names(linked.get("datePublished"))]
    doi = DOI.search(" ".join([*tags["citation_doi"], *tags["dc.identifier"]]))
    authors = tags["citation_author"] or _names(linked.get("author")) or tags["author"]
    genres = ["ScholarlyArticle"] if tags["citation_title"] else _names(linked.get("@type"))
    return Metadata(
        title=next(filter(None, [*titles, *tags["og:title"], *_names(linked.get("headline"))]), ""),
        author=byline(authors),
        published=next(filter(None, map(loose_date, dates)), None),
        doi=doi[0] if doi else "",
        genre=next(iter(genres), ""),
        is_paid=str(linked.get("isAccessibleForFree")).lower() == "false",
        body=tidy(body) if isinstance(body := linked.get("articleBody"), str) else "",
        summary=next(iter([*tags["og:description"], *tags["description"]]), ""),
    )


def byline(authors: list[str]) -> str:
    return "; ".join(authors[:_MOST_AUTHORS]) + " et al." * (len(authors) > _MOST_AUTHORS)


def _linked_data(root: etree._Element) -> dict[str, Any]:
    """The one article that its JSON-LD describes. Where there are several, none is the page."""
    nodes: list[Any] = []
    for script in root.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            for node in _listed(json.loads(script.text or "", strict=False)):
                nodes += _listed(node.get("@graph", node)) if isinstance(node, dict) else []
    articles = {
        str(node.get("headline") or node.get("name")): node
        for node in nodes
        if isinstance(node, dict) and any(map(_CONTENT.search, _names(node.get("@type"))))
    }
    return articles.popitem()[1] if len(articles) == 1 else {}


def _names(value: object) -> list[str]:
    named = (one.get("name") if isinstance(one, dict) else one for one in _listed(value))
    return [one_line(tidy(name)) for name in named if isinstance(name, str) and name]


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
