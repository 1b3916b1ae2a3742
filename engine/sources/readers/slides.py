"""PowerPoint files."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from lxml import etree

from engine.sources.document import Document
from engine.sources.readers.office import (
    RELATION_ID,
    Package,
    is_on,
    local_name,
    opening,
    with_properties,
)
from engine.sources.readers.presentation import Slide, presentation
from engine.sources.readers.slide_graphics import chart, diagram, table
from engine.sources.readers.slide_order import Frame, Shape, grouped
from engine.sources.readers.slide_text import paragraphs_in, type_size
from engine.sources.tables.captions import Part

_TITLES = ("title", "ctrTitle")
_ON_EVERY_SLIDE = ("dt", "ftr", "hdr", "sldNum", "sldImg")


def read_slides(data: bytes) -> Document:
    with opening(data, ".pptx"):
        document = presentation(_slides(Package(data)), data)
        described = with_properties(document, data)
    return replace(described, title=document.title or described.title)


def _slides(package: Package) -> Iterator[Slide]:
    tree = cache(package.tree)  # slides share their layouts
    for page, name in enumerate(_slide_names(package), 1):
        slide = _Slide(package, name, tree)
        if slide.is_shown:
            pages = (_Slide(package, one, tree) for one in package.related(name, "notesSlide"))
            notes = [part for one in pages for shape in one.shapes() for part in shape.parts]
            yield Slide(page, slide.shapes(), notes, package.related(name, "image"), slide.unread)


def _slide_names(package: Package) -> list[str]:
    main = package.related("", "officeDocument")[0]
    root, relations = package.tree(main), package.relations(main)
    if local_name(root) != "presentation":
        raise ValueError(root.tag)
    return [relations[one.get(RELATION_ID)].target for one in root.iterfind("{*}sldIdLst/*")]


class _Slide:
    def __init__(self, package: Package, name: str, template: Callable[[str], Any]) -> None:
        self._package, self._relations = package, package.relations(name)
        self._root = package.tree(name)
        self.is_shown = is_on(self._root.get("show", "1"))
        self.unread: set[str] = set()
        layouts = package.related(name, "slideLayout")[:1]
        masters = [one for layout in layouts for one in package.related(layout, "slideMaster")[:1]]
        self._templates = [template(one) for one in (*layouts, *masters)]

    def shapes(self) -> list[Shape]:
        return list(self._shapes(self._root.findall("{*}cSld/{*}spTree/*")))

    def _shapes(self, holder: Any) -> Iterator[Shape]:
        for element in holder:
            about = element.find("*/{*}cNvPr")
            if about is not None and is_on(about.get("hidden")):
                continue
            match local_name(element):
                case "AlternateContent":  # the later choices are pictures of the first
                    yield from self._shapes(element[0])
                case "grpSp":
                    yield from grouped(list(self._shapes(element)), _frame(element))
                case "sp" if _role(element) not in _ON_EVERY_SLIDE:
                    yield self._text(element)
                case "graphicFrame":
                    yield Shape(self._graphic(element), self._place(element))

    def _text(self, shape: Any) -> Shape:
        styles = [one.find("{*}txBody/{*}lstStyle") for one in (shape, *self._inherited(shape))]
        role = _role(shape)
        if role and self._templates:
            style = "titleStyle" if role in _TITLES else "bodyStyle"
            styles.append(self._templates[-1].find(f"{{*}}txStyles/{{*}}{style}"))
        styles = [style for style in styles if style is not None]
        body = shape.find("{*}txBody")
        if body is None:
            return Shape([])
        parts, size = paragraphs_in(body, styles), 0 if role else type_size(body)
        return Shape(parts, self._place(shape), role in _TITLES, size)

    def _inherited(self, shape: Any) -> Iterator[Any]:
        """Its placeholders in the layout and the master, which give it a place and a style."""
        for template, key in zip(self._templates, (_index, _master_role), strict=False):
            others = (one for one in template.iter("{*}sp") if _role(one) and _role(shape))
            yield from [one for one in others if key(one) == key(shape)][:1]

    def _place(self, shape: Any) -> Frame | None:
        return next(filter(None, map(_frame, (shape, *self._inherited(shape)))), None)

    def _graphic(self, frame: Any) -> list[Part]:
        parts: list[Part] = []
        for element in frame.iterfind("{*}graphic/{*}graphicData/*"):
            match local_name(element):
                case "tbl":
                    parts.append(table(element))
                case "chart":
                    parts += (found := chart(self._part(element.get(RELATION_ID))))
                    self.unread |= set() if found else {"chart"}
                case "relIds":
                    parts += diagram(self._part(element.get(RELATION_ID.removesuffix("id") + "dm")))
                case _:
                    self.unread.add("embedded object")
        return parts

    def _part(self, relation: str) -> Any:
        name = self._relations[relation].target if relation in self._relations else ""
        return self._package.tree(name) if name in self._package else etree.Element("missing")


def _role(shape: Any) -> str:
    """Empty unless it is a placeholder."""
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    return "" if placeholder is None else str(placeholder.get("type", "body"))


def _index(shape: Any) -> str:
    return str(shape.find("*/{*}nvPr/{*}ph").get("idx", "0"))


def _master_role(shape: Any) -> str:
    role = _role(shape)
    return "title" if role in _TITLES else role if role in _ON_EVERY_SLIDE else "body"


def _frame(shape: Any) -> Frame | None:
    for place in (*shape.findall("{*}xfrm"), *shape.findall("*/{*}xfrm")):
        corner, size = place.find("{*}off"), place.find("{*}ext")
        if corner is not None and size is not None:
            left, top = float(corner.get("x")), float(corner.get("y"))
            return Frame(left, top, left + float(size.get("cx")), top + float(size.get("cy")))
    return None
