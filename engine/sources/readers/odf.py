"""OpenDocument texts and presentations, as LibreOffice saves them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.readers.dates import date_in
from engine.sources.readers.odf_body import Body
from engine.sources.readers.odf_styles import points, settings_of
from engine.sources.readers.odf_text import DRAWING, is_hidden
from engine.sources.readers.office import Package, counted, local_name, opening, refuse_encrypted
from engine.sources.readers.presentation import Slide, presentation
from engine.sources.readers.slide_order import Frame, Shape, grouped
from engine.sources.tables.captions import Part, with_rows
from engine.text.sentences import one_line
from engine.values import TextKind

_ON_EVERY_SLIDE = ("date-time", "footer", "header", "page-number")
_HALF_A_PAGE = 400  # points; a higher picture may be a scan
_MOVED = re.compile(r"translate ?\((\S+)[ ,]+(\S+)\)")


def read_open_document(data: bytes) -> Document:
    with opening(data, ".odt"):
        package = Package(data)
        refuse_encrypted(package)
        content = package.tree("content.xml")
        shared = package.tree("styles.xml") if "styles.xml" in package else content
        body = Body(package, shared, content)
        if slides := content.findall("{*}body/*/{*}page"):
            document = presentation(_slides(body, slides), data)
        else:
            document = _text_document(body, content)
        return _described(document, package.tree("meta.xml")) if "meta.xml" in package else document


def _text_document(body: Body, content: Any) -> Document:
    parts = _with_code_whole(body.parts(content.findall("{*}body")))
    document = from_paragraphs("", with_rows(body.headings.placed(list(parts))))
    notices = [f"an {thing} was not read" for thing in body.unread]
    if body.text.white:
        notices.append(f"{counted(len(body.text.white), 'white-on-white passage')} left out")
    frames = map(settings_of, content.iterfind(".//{*}frame[{*}image]"))
    if large := sum(points(one.get("height", "")) > _HALF_A_PAGE for one in frames):
        notices.append(f"{counted(large, 'page-sized picture')} left out")
    return replace(document, notices=tuple(notices))


def _described(document: Document, meta: Any) -> Document:
    def stated(*names: str) -> str:
        return one_line(next(filter(None, (meta.findtext(f"*/{{*}}{n}") for n in names)), ""))

    return replace(
        document,
        title=document.title or stated("title"),
        author=stated("initial-creator", "creator"),
        published=date_in(stated("date", "creation-date")),
    )


def _with_code_whole(parts: Iterable[Part]) -> Iterator[Part]:
    """Each line of code is a paragraph in the file."""
    for is_code, run in groupby(parts, lambda one: getattr(one, "kind", "") == TextKind.CODE):
        if is_code:
            lines = (one.text for one in run if isinstance(one, Paragraph))
            yield Paragraph("\n".join(lines).strip("\n"), kind=TextKind.CODE)
        else:
            yield from run


def _slides(body: Body, pages: list[Any]) -> Iterator[Slide]:
    for number, page in enumerate(pages, 1):
        if not is_hidden(body.styles.of(page, "drawing-page")):
            body.unread = set()
            spoken = (shape for one in page.iterfind("{*}notes") for shape in _shapes(body, one))
            notes = [part for shape in spoken for part in shape.parts]
            pictures = [settings_of(one).get("href", "") for one in page.iter(f"{DRAWING}image")]
            yield Slide(number, list(_shapes(body, page)), notes, pictures, body.unread)


def _shapes(body: Body, holder: Any) -> Iterator[Shape]:
    for element in holder.iterchildren(f"{DRAWING}*"):
        own = settings_of(element)
        if is_hidden(own) or own.get("class") in _ON_EVERY_SLIDE:
            continue
        if local_name(element) in ("g", "a"):
            yield from grouped(list(_shapes(body, element)), None)
        else:
            parts = [one for one in body.parts_of(element) if getattr(one, "text", True)]
            is_title = own.get("class") == "title"
            size = 0 if "class" in own else _type_size(body, element)
            yield Shape(parts, _frame(own), is_title, size)


def _type_size(body: Body, shape: Any) -> float:
    styles = [body.styles.of(one, "text") for one in shape.iter("{*}span")]
    styles = styles or [body.styles.of(one, "paragraph") for one in shape.iter("{*}p")]
    return max((points(style.get("font-size", "18pt")) for style in styles), default=0)


def _frame(shape: dict[str, str]) -> Frame | None:
    """A shape that is turned gives its place in a transformation."""
    moved = _MOVED.search(shape.get("transform", ""))
    corner = moved.groups() if moved else (shape.get("x", ""), shape.get("y", ""))
    left, top = map(points, corner)
    width, height = points(shape.get("width", "")), points(shape.get("height", ""))
    return Frame(left, top, left + width, top + height) if width else None
