"""Leaves out the text that a page holds but does not show."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from engine.sources.readers.pdf.drawing import Drawing, clips_of
from engine.sources.readers.pdf.letters import Run
from engine.sources.readers.pdf.values import Box

_TOO_SMALL = 1.5  # points
_ALIKE = 30  # of 255 shades
_FAINT = 10
_LONGEST_SIDE = 1000  # pixels


class Rendering:
    """The page in shades of grey, without some of its objects."""

    def __init__(self, page: pypdfium2.PdfPage, scale: float, without: Iterable[Any] = ()) -> None:
        with left_out(without):
            bitmap = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False)
        with closing(bitmap):
            self._grey = np.array(bitmap.to_numpy(), np.int16).reshape(bitmap.height, -1)
            self._place = bitmap.get_posconv(page)

    def at(self, box: Box) -> NDArray[np.int16]:
        corners = [self._place.to_bitmap(*corner) for corner in (box[:2], box[2:])]
        (left, right), (top, bottom) = np.sort(np.maximum(corners, 0).T)
        return self._grey[top : bottom + 1, left : right + 1]


def visible(page: pypdfium2.PdfPage, runs: list[Run], drawing: Drawing) -> list[Run]:
    """Text in doubt is shown if the page looks different without it."""
    paper = Box(*page.get_bbox())
    runs = [
        run
        for run in runs
        if paper.holds(*run.box.middle)
        and run.style.size > _TOO_SMALL
        and not run.style.is_invisible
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
    scale = _LONGEST_SIDE / max(page.get_size())
    whole = Rendering(page, scale)
    bare = Rendering(page, scale, without=(run.style.handle for run in doubtful))
    hidden = {
        run.index for run in doubtful if (abs(whole.at(run.box) - bare.at(run.box)) <= _FAINT).all()
    }
    return [run for run in runs if run.index not in hidden]


def unclipped(runs: list[Run], drawing: Drawing) -> list[Run]:
    """A spreadsheet prints all of a long cell over the next ones, and cuts it off at its edge."""
    clips = {
        bytes(one): clips_of(one) for one in drawing.texts if bytes(one) not in drawing.embedded
    }
    words: list[list[Run]] = []
    for run, before in zip(runs, runs[:1] + runs, strict=False):
        if run.index != before.index + len(before.text):
            words.append([])
        words[-1].append(run)
    kept = []
    for word in words:  # whole or not at all, or 1250 would become 12
        frames = [clips.get(bytes(run.style.handle), []) for run in word]
        if any(all(map(run.box.meets, own)) for run, own in zip(word, frames, strict=True)):
            kept += word
            for frame in frames[0] if len(word) == 1 else ():
                word[0].box = word[0].box._replace(right=min(frame.right, word[0].box.right))
    return kept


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


def _paint(run: Run, drawing: Drawing) -> list[tuple[bool, int | None]]:
    """Whether each shape at its place is drawn over it, and that shape's shade."""
    own = drawing.order.get(bytes(run.style.handle), 0)
    return [(order > own, shade) for order, shade in drawing.paint_at(*run.box.middle)]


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
