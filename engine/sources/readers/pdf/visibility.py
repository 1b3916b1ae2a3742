"""Leaves out the text that a page holds but does not show."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from engine.sources.readers.pdf.drawing import Drawing
from engine.sources.readers.pdf.letters import Run
from engine.sources.readers.pdf.values import Box

_TOO_SMALL = 1.5  # points
_ALIKE = 30  # of 255 shades
_FAINT = 10
_LONGEST_SIDE = 1000  # pixels


class _Picture(NamedTuple):
    pixels: bytes
    stride: int
    place: pypdfium2.PdfPosConv


def visible(page: pypdfium2.PdfPage, runs: list[Run], drawing: Drawing) -> list[Run]:
    """Text in doubt is shown if the page looks different without it."""
    paper = Box(*page.get_bbox())
    runs = [
        run
        for run in runs
        if paper.holds(*_middle(run)) and run.style.size > _TOO_SMALL and not run.style.is_invisible
    ]
    doubtful = []
    may_be_cut = drawing.embedded | {bytes(text) for text in drawing.texts if _is_in_layer(text)}
    for run in runs:
        paint = _paint(run, drawing)
        run.is_shaded = bool(paint) and (paint[-1][1] or 0) < 250
        if _is_doubtful(run, paint, bytes(run.style.handle) in may_be_cut):
            doubtful.append(run)
    if not doubtful:
        return runs
    whole = _rendered(page)
    with left_out(run.style.handle for run in doubtful):
        bare = _rendered(page)
    hidden = {run.index for run in doubtful if not _differ(whole, bare, run.box)}
    return [run for run in runs if run.index not in hidden]


def ocr_layer(runs: list[Run], drawing: Drawing) -> list[Run]:
    """The text that a scanner has recognised, and put unseen over its picture or under it."""
    return [
        run
        for run in runs
        if any(
            shade is None and (run.style.is_invisible or run.style.shade is None or is_over)
            for is_over, shade in _paint(run, drawing)
        )
    ]


@contextmanager
def left_out(objects: Iterable[Any]) -> Iterator[None]:
    listed = list(objects)
    for one in listed:
        raw.FPDFPageObj_SetIsActive(one, False)
    try:
        yield
    finally:
        for one in listed:
            raw.FPDFPageObj_SetIsActive(one, True)


def _middle(run: Run) -> tuple[float, float]:
    return (run.box.left + run.box.right) / 2, (run.box.top + run.box.bottom) / 2


def _paint(run: Run, drawing: Drawing) -> list[tuple[bool, int | None]]:
    """Whether each shape at its place is drawn over it, and that shape's shade."""
    own = drawing.order.get(bytes(run.style.handle), 0)
    return [(order > own, shade) for order, shade in drawing.paint_at(*_middle(run))]


def _is_doubtful(run: Run, paint: list[tuple[bool, int | None]], may_be_cut: bool) -> bool:
    style = run.style
    if style.shade is None or (not paint and style.shade > 255 - _ALIKE):
        return True
    if not style.font.is_embedded and not run.text.isascii():
        return False  # this machine may lack the font, and draw nothing
    behind = paint[-1][1] if paint else 255
    return (
        any(is_over for is_over, _ in paint)
        or (behind is not None and abs(behind - style.shade) < _ALIKE)
        or style.shade > 255 - _ALIKE
        or may_be_cut
    )


def _is_in_layer(text: Any) -> bool:
    """A layer may be switched off."""
    for index in range(raw.FPDFPageObj_CountMarks(text)):
        name = (raw.FPDF_WCHAR * 4)()
        mark = raw.FPDFPageObj_GetMark(text, index)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
        if bytes(name).startswith("OC\0".encode("utf-16-le")):
            return True
    return False


def _rendered(page: pypdfium2.PdfPage) -> _Picture:
    scale = _LONGEST_SIDE / max(page.get_size())
    bitmap = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False)
    with closing(bitmap):
        return _Picture(bytes(bitmap.buffer), bitmap.stride, bitmap.get_posconv(page))


def _differ(one: _Picture, other: _Picture, box: Box) -> bool:
    corners = one.place.to_bitmap(box.left, box.top), one.place.to_bitmap(box.right, box.bottom)
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(*corners, strict=True))
    for row in range(max(top, 0), min(bottom, _LONGEST_SIDE) + 1):
        start, end = row * one.stride + max(left, 0), row * one.stride + min(right + 1, one.stride)
        these, those = one.pixels[start:end], other.pixels[start:end]
        if these != those and any(abs(a - b) > _FAINT for a, b in zip(these, those, strict=True)):
            return True
    return False
