"""HTML files in a library.

These are read whole. Article extractors guess at the main text, and on manuals they drop about
one paragraph in fifty, which would turn into "the documents do not say".
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lxml import etree

from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.marks import with_footnotes
from engine.sources.readers.html_blocks import blocks_of, paragraphs_of
from engine.sources.readers.html_colours import drop_blended
from engine.sources.readers.html_footnotes import find_footnotes, place_footnotes
from engine.sources.readers.html_formulas import write_formulas
from engine.sources.readers.html_generated import count, write_signs
from engine.sources.readers.html_hidden import drop_hidden
from engine.sources.readers.html_inline import (
    apply_styles,
    number_lists,
    write_icons,
    write_scripts,
    write_values,
)
from engine.sources.readers.html_roles import mark_roles
from engine.sources.readers.html_tree import Element, Names, parse_html
from engine.sources.readers.metadata import metadata_of
from engine.sources.tables.captions import Part, with_rows
from engine.text.decoding import decode_html
from engine.text.sentences import one_line


def read_html(data: bytes) -> Document:
    return html_document(decode_html(data))


def html_document(html: str, has_linked_sheets: bool = False) -> Document:
    root = parse_html(html)
    drop_blended(root, has_linked_sheets)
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


def html_parts(root: Element) -> list[Part]:
    return [part for part, _ in blocks_of(as_seen(root), keeps_links=True)]


def has_text(parts: Iterable[Part]) -> bool:
    """Whether there is more than headings."""
    return any(not isinstance(one, Paragraph) or (one.text and not one.is_heading) for one in parts)


def html_paragraphs(root: Element) -> Iterator[Paragraph]:
    """With each term, and each row of a table, as a paragraph like any other."""
    for one in paragraphs_of(as_seen(root)):
        yield one._replace(text=with_footnotes(one.text), level=one.level * one.is_heading)


def as_seen(root: Element) -> Element:
    """Changes the tree so that its text is what a reader of the page sees."""
    names = Names(root)
    count(root)
    write_formulas(root, names)
    drop_hidden(root, names)
    write_signs(root)
    apply_styles(root, names)
    references = find_footnotes(root)
    mark_roles(root, names)
    write_scripts(root)
    write_values(root)
    write_icons(root)
    etree.strip_elements(root, "head", "title", "svg", with_tail=False)
    place_footnotes(references)
    number_lists(root)
    return root
