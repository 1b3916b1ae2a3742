"""What a page draws besides its letters: rules, filled shapes and pictures."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2
from pypdfium2 import PdfMatrix, raw

from engine.sources.readers.pdf.values import Box

Point = tuple[float, float]

_THIN = 2.5  # points
_BAND = 24  # points
_MOST_SEGMENTS = 4000
_DEEPEST = 12


class Drawing:
    """In the file's own coordinates, where a box's `top` is its lower number."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.rules: list[Box] = []
        self.pictures: list[Box] = []
        self.curves = 0
        self._squares: list[Box] = []
        self._ticks: list[Box] = []
        self.texts: list[Any] = []
        self.order: dict[bytes, int] = {}
        """Of each text object, by its address."""
        self.embedded: set[bytes] = set()
        """The text objects of embedded drawings, which may be cropped away."""
        self._paint: dict[int, list[tuple[Box, int, int | None]]] = defaultdict(list)
        self._page = Box(*page.get_bbox())
        count = raw.FPDFPage_CountObjects(page)
        self._walk((raw.FPDFPage_GetObject(page.raw, n) for n in range(count)), PdfMatrix(), 0)

    def paint_at(self, x: float, y: float) -> list[tuple[int, int | None]]:
        """How many texts were drawn before each shape there, and its shade unless it varies."""
        band = self._paint.get(int(y // _BAND), ())
        return [(order, shade) for box, order, shade in band if box.holds(x, y)]

    def tick_boxes(self) -> list[tuple[Box, str]]:
        """Those of a printed form, if one of them is crossed, ticked or filled in."""
        if len(self._squares) * len(self._ticks) > _MOST_SEGMENTS:
            return []
        ticked = {box: any(box.holds(*t.middle) for t in self._ticks) for box in self._squares}
        if any(ticked.values()):
            return [(box, "☒" if is_on else "☐") for box, is_on in ticked.items()]
        # Black and white squares may also be a chart's key, so they are written as they look.
        signs = {box: self._square_at(box) for box in self._squares}
        return list(signs.items()) if set(signs.values()) == {"■", "□"} else []

    def _square_at(self, box: Box) -> str:
        shade = [(0, 255), *self.paint_at(*box.middle)][-1][1]
        return "" if shade is None or 40 < shade < 250 else "■" if shade <= 40 else "□"

    def _walk(self, objects: Iterator[Any], matrix: PdfMatrix, depth: int) -> None:
        for one in objects:
            kind = raw.FPDFPageObj_GetType(one)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.order[bytes(one)] = len(self.texts)
                self.texts.append(one)
                if depth:
                    self.embedded.add(bytes(one))
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(one, matrix)
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
                count = raw.FPDFFormObj_CountObjects(one)
                inner = (raw.FPDFFormObj_GetObject(one, n) for n in range(count))
                self._walk(inner, _matrix(one).multiply(matrix), depth + 1)
            else:
                box = Box(*matrix.on_rect(*bounds(one)))
                self._painted(box, None)
                if kind == raw.FPDF_PAGEOBJ_IMAGE:
                    self.pictures.append(box)

    def _path(self, path: Any, outer: PdfMatrix) -> None:
        fills, strokes = ctypes.c_int(), ctypes.c_int()
        raw.FPDFPath_GetDrawMode(path, fills, strokes)
        for points, is_curved in _outlines(path, _matrix(path).multiply(outer)):
            self.curves += is_curved
            box = box_around(points)
            if _is_thin(box) and (fills.value or strokes.value):
                self.rules.append(box)
                continue
            if fills.value:
                self._painted(box, shade_of(path))
            if is_curved:
                self._note_rounded(box, shade_of(path) if fills.value else None)
            elif strokes.value:
                self._note_tick_box(points, box)
                self.rules += filter(_is_thin, (box_around([a, b]) for a, b in pairwise(points)))

    def _note_tick_box(self, points: list[Point], box: Box) -> None:
        width, height = box.right - box.left, box.bottom - box.top
        if 4 < width < 16 and abs(width - height) < 3:
            is_slanted = not all(_is_thin(box_around([a, b])) for a, b in pairwise(points))
            (self._ticks if is_slanted else self._squares).append(box)

    def _note_rounded(self, box: Box, shade: int | None) -> None:
        """A browser draws a tick box or a radio button in layers, and the chosen one's dot last."""
        width = box.right - box.left
        if not 4 < width < 16 or abs(width - (box.bottom - box.top)) > 0.5:
            return
        last = self._squares[-1] if self._squares else None
        if not last or not last.holds(box.left + width / 2, box.top + width / 2):
            self._squares += [box] * (width > 8)
        elif box.area < last.area / 2 and shade is not None and shade < 160:
            self._ticks.append(box)

    def _painted(self, box: Box, shade: int | None) -> None:
        top, bottom = max(box.top, self._page.top), min(box.bottom, self._page.bottom, 15_000)
        for band in range(int(max(top, -15_000) // _BAND), int(bottom // _BAND) + 1):
            self._paint[band].append((box, len(self.texts), shade))


def shade_of(one: Any) -> int | None:
    """From 0 for black to 255 for white. None for what is filled with a clear colour."""
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(one, red, green, blue, alpha)
    return (30 * red.value + 59 * green.value + 11 * blue.value) // 100 if alpha.value > 8 else None


def bounds(one: Any) -> Box:
    edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(one, *edges)
    return Box(*(edge.value for edge in edges))


def clips_of(one: Any) -> list[Box]:
    """The frames outside which it is not drawn. Those of other shapes than boxes are left out."""
    clip, frames = raw.FPDFPageObj_GetClipPath(one), []
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        if 4 <= (count := raw.FPDFClipPath_CountPathSegments(clip, path)) <= 5:
            corners = (raw.FPDFClipPath_GetPathSegment(clip, path, n) for n in range(count))
            frames.append(box_around([_point(corner) for corner in corners]))
    return frames


def _point(segment: Any) -> Point:
    raw.FPDFPathSegment_GetPoint(segment, x := ctypes.c_float(), y := ctypes.c_float())
    return x.value, y.value


def box_around(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _is_thin(box: Box) -> bool:
    return min(box.right - box.left, box.bottom - box.top) <= _THIN


def _matrix(one: Any) -> PdfMatrix:
    raw.FPDFPageObj_GetMatrix(one, matrix := raw.FS_MATRIX())
    return PdfMatrix.from_raw(matrix)


def _outlines(path: Any, matrix: PdfMatrix) -> Iterator[tuple[list[Point], bool]]:
    """The points of each figure in the path, and whether it has a curve."""
    points: list[Point] = []
    is_curved = False
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO and points:
            yield points, is_curved
            points, is_curved = [], False
        points.append(matrix.on_point(*_point(segment)))
        is_curved = is_curved or kind == raw.FPDF_SEGMENT_BEZIERTO
    if points:
        yield points, is_curved
