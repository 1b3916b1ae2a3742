"""Makes a document of slides, whichever program saved them. A slide is a page, under its title."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from engine.errors import Unreadable
from engine.sources.document import TERM_LEVEL, Document, Paragraph, from_paragraphs
from engine.sources.readers import ocr
from engine.sources.readers.pictures import text_in_picture
from engine.sources.readers.slide_order import Shape, in_order
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.grid import Grid

_NOTES = "Speaker notes"
_LONGEST_TITLE = 100  # characters, of a text box that stands in for one


class Slide(NamedTuple):
    page: int
    shapes: Sequence[Shape]
    notes: Sequence[Part]
    pictures: Sequence[str]
    """Their names in the archive. They are read where a slide has nothing else."""
    unread: set[str]
    """Kinds of things, such as "chart"."""


def presentation(slides: Iterable[Slide], data: bytes) -> Document:
    """Its title is its first slide's, since the stated one is mostly that of a template."""
    paragraphs: list[Paragraph] = []
    unread: dict[str, list[str]] = defaultdict(list)
    ocr_pages = []
    for slide in slides:
        shapes, things = list(slide.shapes), set(slide.unread)
        if not any(shape.parts and not shape.is_title for shape in shapes):
            try:
                if found := _in_pictures(slide.pictures, data):
                    shapes.append(Shape(found))
                    ocr_pages.append(slide.page)
            except Unreadable:
                things.add("picture")
        for thing in sorted(things):
            unread[thing].append(str(slide.page))
        paragraphs += [one._replace(page=slide.page) for one in _paragraphs(shapes, slide.notes)]
    title = next((one.text for one in paragraphs[:2] if one.level and one.text), "")
    notices = tuple(_notice(thing, pages) for thing, pages in unread.items())
    if notices and not any(one.text for one in paragraphs):
        raise Unreadable(notices[0])
    return replace(from_paragraphs(title, paragraphs), notices=notices, ocr_pages=tuple(ocr_pages))


def _in_pictures(names: Sequence[str], data: bytes) -> list[Paragraph]:
    archive = ZipFile(BytesIO(data))
    kept = (name for name in dict.fromkeys(names) if name in archive.namelist())
    return [paragraph for name in kept for paragraph in text_in_picture(archive.read(name))]


def _notice(thing: str, pages: list[str]) -> str:
    notice = f"the {thing} on slide{'s' * (len(pages) > 1)} {', '.join(pages)} was not read"
    return f"{notice}; {ocr.MISSING}" if thing == "picture" and not ocr.is_installed() else notice


def _paragraphs(shapes: Sequence[Shape], notes: Sequence[Part]) -> Iterator[Paragraph]:
    ordered = in_order([shape for shape in shapes if shape.parts])
    title = next((shape for shape in ordered if shape.is_title), None) or _stand_in(ordered)
    name = " ".join(p.text for p in title.parts if isinstance(p, Paragraph)) if title else ""
    parts = [part for shape in ordered if shape is not title for part in shape.parts]
    if notes:
        parts += [Paragraph(_NOTES, level=2), *notes]
    # A title with nothing below it is all that the slide says, so it must be a passage too.
    heading = Paragraph(name, 1 if parts else TERM_LEVEL)
    return with_rows([Paragraph("", level=1), heading, *parts])


def _stand_in(ordered: Sequence[Shape]) -> Shape | None:
    """Many slides have their title in an ordinary text box, near the top and in larger type."""
    for shape in ordered[:3] if len(ordered) > 1 else ():
        first = shape.parts[0]
        if len(shape.parts) > 1 or isinstance(first, Grid) or len(first.text) > _LONGEST_TITLE:
            return None
        is_largest = all(shape.size > other.size for other in ordered if other is not shape)
        if (is_largest or shape.size >= 24) and any(map(str.isalpha, first.text)):
            return shape
    return None
