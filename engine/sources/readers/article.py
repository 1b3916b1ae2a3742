"""A web page's main text, without the menus, advertisements and comments around it."""

from dataclasses import replace

from lxml import etree

from engine.errors import Unreadable
from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.readers.article_text import main_text
from engine.sources.readers.html import as_seen, has_text
from engine.sources.readers.html_blocks import blocks_of
from engine.sources.readers.html_colours import drop_blended
from engine.sources.readers.html_tree import parse_html
from engine.sources.readers.metadata import Metadata, metadata_of
from engine.sources.readers.walls import refuse_wall
from engine.sources.tables.captions import with_rows

_MOUNT_POINTS = ("root", "app", "__next", "__nuxt")
_SHELL = 300  # characters of a header and a footer


def read_article(html: str) -> Document:
    root = parse_html(html)
    about, stand_in = metadata_of(root), _cause_if_bare(root)
    has_scripts = root.find(".//script") is not None
    # A page that scripts draw often carries its text for search engines too.
    spares = [one.text or "" for one in root.iter("noscript")]
    spares.append("" if about.is_paid else about.body.replace("\n", "<p>"))
    drop_blended(root)
    document, surroundings = _read(root, about)
    if len(document.text) < _SHELL and len(spare := max(spares, key=len)) > _SHELL:
        other, _ = _read(parse_html(spare), about)
        document = other if len(other.text) > _SHELL else document
    refuse_wall(document, surroundings, about.is_paid)
    if stand_in and len(document.text) < _SHELL:
        raise Unreadable(stand_in)
    if not document.blocks:
        raise Unreadable(
            "it shows nothing without JavaScript" if has_scripts else "it holds no text"
        )
    return replace(
        document, author=about.author, published=about.published, doi=about.doi, genre=about.genre
    )


def _read(root: etree._Element, about: Metadata) -> tuple[Document, str]:
    """Its main text, and the words of the whole page."""
    blocks = blocks_of(as_seen(root))
    parts = main_text(root, blocks, about.summary) or [part for part, _ in blocks]
    everything = " ".join(part.text for part, _ in blocks if isinstance(part, Paragraph))
    return from_paragraphs(about.title, with_rows(parts if has_text(parts) else [])), everything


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
