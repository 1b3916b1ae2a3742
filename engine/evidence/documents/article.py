"""A web page's main text, without the menus, advertisements and comments around it.

Trafilatura decides what belongs to it. The text is then our own reading of those paragraphs, since
trafilatura's can lose a heading or turn 10<sup>6</sup> into 106.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import trafilatura
from lxml import etree

from engine.errors import Unreadable
from engine.evidence.documents.document import Document, Paragraph, from_paragraphs
from engine.evidence.documents.html import html_paragraphs, parse_html
from engine.evidence.documents.metadata import metadata_of
from engine.evidence.documents.walls import refuse_wall

_UNSEEN = re.compile(r"display: *none|visibility: *hidden|font-size: *0(?![.\d])", re.IGNORECASE)
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_ENOUGH_LETTERS = 40


def read_article(html: str) -> Document:
    root = parse_html(html)
    about, has_scripts = metadata_of(root), root.find(".//script") is not None
    _drop_unseen(root)
    seen = etree.tostring(root, method="html", encoding="unicode")
    main = trafilatura.extract(seen, favor_recall=True, include_comments=False)
    paragraphs = list(html_paragraphs(root))
    # It finds nothing in a page of a sentence or two.
    kept = list(_among(paragraphs, _letters(main))) if main else []
    document = from_paragraphs(about.title, kept or paragraphs)
    refuse_wall(document, " ".join(p.text for p in paragraphs), about.is_paid)
    if not document.blocks:
        raise Unreadable(
            "it shows nothing without JavaScript" if has_scripts else "it holds no text"
        )
    return replace(
        document, author=about.author, published=about.published, doi=about.doi, genre=about.genre
    )


def _drop_unseen(root: etree._Element) -> None:
    """A reader who opens the page must be able to see what is quoted from it."""
    for element in root.iterfind("body//*"):
        is_footnote_mark = element.tag == "sup" and "reference" in element.get("class", "").split()
        is_hidden = element.get("hidden") not in (None, "until-found")
        if is_footnote_mark or is_hidden or _UNSEEN.search(element.get("style", "")):
            element.tag = "template"
    etree.strip_elements(root, "template", with_tail=False)


def _among(paragraphs: Sequence[Paragraph], main: str) -> Iterator[Paragraph]:
    """Those that are part of the `main` text, each run with the heading above it."""
    heading: list[Paragraph] = []
    position, keeping = 0, False
    for paragraph in paragraphs:
        if paragraph.is_heading:
            heading = [paragraph]
            continue
        if letters := _letters(paragraph.text):  # a row of figures goes with what is before it
            ends = letters[:_ENOUGH_LETTERS], letters[-_ENOUGH_LETTERS:]
            places = (main.find(end, start) for start in (position, 0) for end in ends)
            place = next((place for place in places if place >= 0), -1)
            position, keeping = max(place, 0), place >= 0
        if keeping:
            yield from (*heading, paragraph)
            heading = []


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()
