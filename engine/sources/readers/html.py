"""HTML files in a library.

These are read whole. Article extractors guess at the main text, and on manuals they drop about
one paragraph in fifty, which would turn into "the documents do not say".
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from typing import Any

from lxml import etree

from engine.errors import Unreadable
from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.readers.html_tables import html_rows
from engine.sources.readers.metadata import metadata_of
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.grid import Grid
from engine.text.characters import tidy
from engine.text.decoding import decode
from engine.text.sentences import one_line

_NOT_TEXT = (
    *("head", "script", "style", "noscript", "template", "svg", "nav", "select", "button"),
    "ix:header",  # a filing's data for machines
)
# Struck-out text is what the author no longer says.
_WITHDRAWN = ("s", "del", "strike")
_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_LISTS = frozenset({"ul", "ol", "dl", "table", "pre"})
_BLOCKS = {
    *_HEADINGS,
    *_LISTS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("div", "dt", "figcaption", "figure", "footer", "form", "header", "hr", "html", "li", "main"),
    *("p", "section", "summary", "tr"),
}
_MENUS = {"breadcrumb", "breadcrumbs", "nav", "navbar", "navfooter", "navheader", "toc"}
_MENU_LINK_SHARE = 0.9
# Browsers show what follows these tags, and libxml2 drops it.
_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\w{1,8}|shy);")


def read_html(data: bytes) -> Document:
    root = parse_html(decode(data))
    meta = {
        (element.get("name") or element.get("property") or "").lower(): element.get("content", "")
        for element in root.iter("meta")
    }
    about, canonical = metadata_of(root), root.find(".//link[@rel='canonical']")
    title = one_line(root.findtext(".//title") or "")
    return replace(
        from_paragraphs(title, with_rows(html_parts(root))),
        url=meta.get("og:url", "") if canonical is None else canonical.get("href", ""),
        author=meta.get("og:site_name") or meta.get("author", ""),
        published=about.published,
        doi=about.doi,
    )


def parse_html(text: str) -> etree._Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(_ENTITY.sub(_tidied, _END.sub("", text)).encode(), parser)
    if root is None:
        raise Unreadable("it holds no text")
    # Where <body> is left out, libxml2 puts the elements that it does not know into the head.
    if strays := [one for one in root.iterfind("head/*") if one.tag in _BLOCKS]:
        body = root.find("body")
        (etree.SubElement(root, "body") if body is None else body)[:0] = strays
    return root


def _tidied(entity: re.Match[str]) -> str:
    character = unescape(entity[0])
    return entity[0] if character and character == tidy(character) else tidy(character)


def html_paragraphs(root: etree._Element) -> Iterator[Paragraph]:
    """With each row of a table as a paragraph like any other."""
    return _flat(_parts(_stripped(root)))


def html_parts(root: etree._Element) -> Iterator[Part]:
    return _parts(_stripped(root), finds_tables=True)


def _stripped(root: etree._Element) -> etree._Element:
    for element in root.iter("div", "ul"):
        if element.get("role") == "navigation" or _MENUS & set(element.get("class", "").split()):
            element.tag = "nav"
    etree.strip_elements(root, *_NOT_TEXT, *_WITHDRAWN, with_tail=False)
    return root


def _flat(parts: Iterator[Part]) -> Iterator[Paragraph]:
    return (part for part in parts if isinstance(part, Paragraph))


def _grid(table: etree._Element) -> Grid | None:
    if not (rows := html_rows(table, _text)):
        return None
    return Grid(rows, list(_flat(_parts(table))), " ".join(map(_text, table.findall("caption"))))


def _text(cell: etree._Element) -> str:
    pieces: list[str] = []
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if element.tag in _BLOCKS or element.tag == "br":
            pieces.append(" ")
        if event == "start":
            pieces += ["^" * _is_power(element), element.text or ""]
        elif element is not cell:
            pieces.append(element.tail or "")
    return one_line("".join(pieces))


def _is_power(element: etree._Element) -> bool:
    """Unmarked, 10<sup>6</sup> would read as 106."""
    return element.tag == "sup" and (element.text or "").lstrip("-−").isdigit()


def _parts(root: etree._Element, finds_tables: bool = False) -> Iterator[Part]:
    pieces: list[str] = []
    linked = list_depth = 0
    walk: Any = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, opening = element.tag, event == "start"
        if tag in _BLOCKS:
            if text := "".join(pieces).strip():
                text = text if tag == "pre" and not opening else one_line(text)
                is_heading = tag in _HEADINGS and not opening
                if is_heading or linked < _MENU_LINK_SHARE * len(text):
                    yield Paragraph(
                        text.strip(" |¶"), int(tag[1]) if is_heading else 0, list_depth > 0
                    )
            pieces, linked = [], 0
            if tag in _LISTS:
                list_depth += 1 if opening else -1
            if finds_tables and opening and tag == "table" and (grid := _grid(element)):
                yield grid
                walk.skip_subtree()
        elif opening:
            if tag == "br":
                pieces.append("\n")
            elif tag in ("td", "th"):
                pieces.append(" | ")
            elif _is_power(element):
                pieces.append("^")
            elif tag == "a" and element.get("href"):
                linked += len("".join(map(str, element.itertext())).strip())
        if following := element.text if opening else element.tail:
            pieces.append(following)
