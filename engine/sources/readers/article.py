"""A web page's main text, without the menus, advertisements and comments around it.

Trafilatura decides what belongs to it. The text is then our own reading of those paragraphs, since
trafilatura's can lose a heading or turn 10<sup>6</sup> into 106.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import trafilatura
from lxml import etree

from engine.errors import Unreadable
from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.readers.html import as_seen
from engine.sources.readers.html_blocks import blocks_of
from engine.sources.readers.html_tree import parse_html
from engine.sources.readers.metadata import metadata_of
from engine.sources.readers.walls import refuse_wall
from engine.sources.tables.captions import with_rows

_UNSEEN = re.compile(r"display: *none|visibility: *hidden|(?:left|text-indent|top): *-\d{4}", re.I)
_UNREADABLY_SMALL = re.compile(r"font-size: *0(?![.\d])", re.IGNORECASE)
_STYLE_RULE = re.compile(r"(?<![^}\s])([.#][\w-]+) *\{([^{}]*)\}")
_FOR_SOME_SCREENS = re.compile(r"@media[^{]*\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}")
_MOUNT_POINTS = ("root", "app", "__next", "__nuxt")
_SHELL = 300  # characters of a header and a footer
_MOST_BRIDGED = 2
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_ENOUGH_LETTERS = 40


def read_article(html: str) -> Document:
    root = parse_html(html)
    about, stand_in = metadata_of(root), _cause_if_bare(root)
    has_scripts = root.find(".//script") is not None
    as_seen(root)
    etree.strip_tags(root, "time")  # or it would be cut out of its sentence
    seen = etree.tostring(root, method="html", encoding="unicode")
    main = trafilatura.extract(seen, include_comments=False)
    paragraphs = list(with_rows(blocks_of(root)))
    # It finds nothing in a page of a sentence or two.
    kept = list(_among(paragraphs, main)) if main else []
    document = from_paragraphs(about.title, kept or paragraphs)
    refuse_wall(document, " ".join(p.text for p in paragraphs), about.is_paid)
    if stand_in and len(document.text) < _SHELL:
        raise Unreadable(stand_in)
    if not document.blocks:
        raise Unreadable(
            "it shows nothing without JavaScript" if has_scripts else "it holds no text"
        )
    return replace(
        document, author=about.author, published=about.published, doi=about.doi, genre=about.genre
    )


def _cause_if_bare(root: etree._Element) -> str:
    """Why the page would have next to no text, where its markup tells."""
    for meta in root.iter("meta"):
        if (
            meta.get("http-equiv", "").lower() == "refresh"
            and "url" in meta.get("content", "").lower()
        ):
            return "it only forwards to another page"
    mounts = (div for div in root.iter("div") if div.get("id") in _MOUNT_POINTS)
    is_shell = any(not len(div) and not (div.text or "").strip() for div in mounts)
    return "it shows nothing without JavaScript" * is_shell


def _among(paragraphs: Sequence[Paragraph], main: str) -> Iterator[Paragraph]:
    lines = [_letters(line) for line in main.split("\n")]
    whole, exact = "".join(lines), set(lines)
    in_tables = _tables_among(paragraphs, whole)
    passed = []
    keeping = False
    for index, paragraph in enumerate(paragraphs):
        letters = _letters(paragraph.text)
        if paragraph.is_row:
            keeping = index in in_tables
        elif len(letters) >= _ENOUGH_LETTERS:
            keeping = letters[:_ENOUGH_LETTERS] in whole or letters[-_ENOUGH_LETTERS:] in whole
        elif letters:
            keeping = letters in exact or (keeping and letters in whole)
        if keeping or not paragraph.text:
            yield paragraph


def _tables_among(paragraphs: Sequence[Paragraph], main: str) -> set[int]:
    """The places of all rows of each table that starts in the `main` text."""
    kept: set[int] = set()
    for is_table, run in groupby(range(len(paragraphs)), lambda index: paragraphs[index].is_row):
        if is_table:
            places = list(run)
            rows = [_letters(paragraphs[index].text)[:_ENOUGH_LETTERS] for index in places[:6]]
            if 2 * sum(row in main for row in rows) >= len(rows):
                kept.update(places)
    return kept


def _place(letters: str, main: str, after: int) -> int:
    """Looking on from the last one first keeps a long page from taking quadratic time."""
    place = main.find(letters, max(after, 0))
    return place if place >= 0 else main.find(letters)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()
