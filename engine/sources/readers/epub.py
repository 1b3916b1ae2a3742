"""EPUB books. The chapters are read as one page, since a footnote may be in another file."""

import posixpath
import re
from dataclasses import replace
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from engine.errors import Unreadable
from engine.sources.document import Document, from_paragraphs
from engine.sources.readers.dates import loose_date
from engine.sources.readers.html import has_text, html_parts
from engine.sources.readers.html_colours import drop_blended
from engine.sources.readers.html_tree import HEADINGS, Element, parse_html, words
from engine.sources.readers.metadata import byline
from engine.sources.readers.office import opening
from engine.sources.tables.captions import with_rows
from engine.text.characters import tidy
from engine.text.decoding import decode, decode_html

_MOST_TEXT_BYTES = 50_000_000
_SHEET = re.compile(r"""<link[^<>]*href=["']([^"'<>]+\.css)""")
_LONGEST_OPENING = 30  # characters above a chapter's own heading, such as its number


def read_epub(data: bytes) -> Document:
    with opening(data, ".epub"):
        return _Book(ZipFile(BytesIO(data))).document()


class _Book:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._names = archive, set(archive.namelist())
        self._left = _MOST_TEXT_BYTES
        self._sheets: dict[str, str] = {}
        self._notices: list[str] = []

    def document(self) -> Document:
        path = self._xml("META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path", "")
        package = self._xml(path)
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        files = {name: _resolved(path, item.get("href", "")) for name, item in items.items()}
        spine = [files.get(one.get("idref"), "") for one in package.iterfind("{*}spine/{*}itemref")]
        if self._encrypted() & set(spine):
            raise Unreadable("it is protected by DRM; use a copy without it")
        contents = [files[name] for name, item in items.items() if _is_contents(item)]
        titles = {file: title for one in contents for file, title in self._contents(one).items()}
        root = parse_html("")
        root[-1].extend(self._chapter(file, titles.get(file)) for file in dict.fromkeys(spine))
        title, authors, dates = (
            [tidy(words(one)) for one in package.iterfind(f"{{*}}metadata//{{*}}{name}")]
            for name in ("title", "creator", "date")
        )
        has_pictures = next(root.iter("img", "svg"), None) is not None
        parts = html_parts(root)
        if has_pictures and not has_text(parts):
            raise Unreadable("its pages are pictures, with no text")
        return replace(
            from_paragraphs(next(iter(title), ""), with_rows(parts)),
            author=byline(authors),
            published=next(filter(None, map(loose_date, dates)), None),
            notices=tuple(self._notices),
        )

    def _read(self, name: str) -> bytes:
        entry = self._archive.getinfo(name)
        if entry.flag_bits & 1:
            raise Unreadable("it is locked with a password")
        self._left -= entry.file_size
        if self._left < 0:
            raise Unreadable(f"its text unpacks to over {_MOST_TEXT_BYTES // 10**6} MB")
        return self._archive.read(entry)

    def _xml(self, name: str) -> Element:
        parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True)
        root: Element | None = etree.fromstring(self._read(name), parser)
        return etree.Element("empty") if root is None else root

    def _encrypted(self) -> set[str]:
        """Books without DRM list their scrambled fonts here too."""
        if (name := "META-INF/encryption.xml") not in self._names:
            return set()
        listed = self._xml(name).iterfind(".//{*}CipherReference")
        return {_resolved("", one.get("URI", "")) for one in listed}

    def _contents(self, name: str) -> dict[str, tuple[str, int]]:
        """The title of each file in the table of contents, and how deep it stands there."""
        root = self._xml(name) if name in self._names else etree.Element("empty")
        entries = [
            (label, place.get("src", ""), len(list(place.iterancestors("{*}navPoint"))))
            for place in root.iterfind(".//{*}navPoint/{*}content")
            for label in place.itersiblings("{*}navLabel", preceding=True)
        ] or [
            (link, link.get("href", ""), len(list(link.iterancestors("{*}li"))))
            for toc in root.findall(".//{*}nav")[:1]
            for link in toc.iterfind(".//{*}a")
        ]
        return {
            _resolved(name, href.partition("#")[0]): (tidy(words(label)), depth)
            for label, href, depth in reversed(entries)
        }

    def _chapter(self, name: str, listed: tuple[str, int] | None) -> Element:
        if name not in self._names:
            self._notices.append(f"its part {name} is missing")
            return etree.Element("div")
        page = parse_html(self._styled(name))
        drop_blended(page, has_linked_sheets=True)
        body = page[-1]
        body.tag = "div"
        for element in body.iter():
            if anchor := element.get("id") or element.get("name"):
                element.set("id", f"{name}#{anchor}")
            if "#" in (href := element.get("href", "")) and "://" not in href:
                file, _, anchor = href.partition("#")
                element.set("href", f"#{_resolved(name, file) if file else name}#{anchor}")
        if listed:
            _entitle(body, *listed)
        return body

    def _styled(self, name: str) -> str:
        """With its style sheets inside it, since they may raise or hide text."""
        text = decode_html(self._read(name))
        sheets = [_resolved(name, href) for href in _SHEET.findall(text)]
        for sheet in self._names.intersection(sheets) - set(self._sheets):
            self._sheets[sheet] = decode(self._read(sheet))
        return text + "".join(f"<style>{self._sheets.get(one, '')}</style>" for one in sheets)


def _resolved(base: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(href)))


def _is_contents(item: Element) -> bool:
    return "nav" in item.get("properties", "").split() or "dtbncx" in item.get("media-type", "")


def _entitle(chapter: Element, title: str, depth: int) -> None:
    """Each file has its own idea of heading levels, or no heading, so the contents decide."""
    headings = list(chapter.iter(*HEADINGS))
    top = min((int(one.tag[1]) for one in headings), default=0)
    is_titled = bool(headings) and words(chapter).find(words(headings[0])) < _LONGEST_OPENING
    for one in headings:
        one.tag = f"h{min(int(one.tag[1]) - top + max(depth, 1) + (not is_titled), 6)}"
    if not is_titled:
        first = next((one for one in chapter.iter("p") if words(one)), None)
        if first is None or words(first).casefold() != title.casefold():
            chapter.insert(0, first := chapter.makeelement("p"))
            first.text, first.tail, chapter.text = title, chapter.text, None
        first.tag = f"h{min(max(depth, 1), 6)}"
