"""Reads one page: its text layer where that is sound, and by OCR where it is not."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

import pypdfium2
from pypdfium2 import raw

from engine.sources.document import Paragraph
from engine.sources.readers import ocr
from engine.sources.readers.pdf.annotations import Annotations, wide_text
from engine.sources.readers.pdf.drawing import Drawing
from engine.sources.readers.pdf.letters import Letters, Run
from engine.sources.readers.pdf.pictures import Picture, pictures_of_text, scale_for
from engine.sources.readers.pdf.sheets import MarkLink, sheets_of
from engine.sources.readers.pdf.spelling import UNKNOWN, respell
from engine.sources.readers.pdf.values import Box, Sheet
from engine.sources.readers.pdf.visibility import left_out, ocr_layer, unclipped, visible
from engine.sources.readers.pdf.weights import mark_bold

SCANNED, GARBLED = "scanned", "garbled (a font does not say which letters it draws)"
PARTLY_SCANNED, PARTLY_GARBLED = f"partly {SCANNED} (a picture of text)", f"partly {GARBLED}"

_LONGEST_STAMP = 400  # characters
_LONGEST_IMPRINT = 60  # characters, of a stamp in the middle of a scan
_LARGE_PICTURE = 0.4  # of the page
_MANY_CURVES = 60  # as where letters are drawn as shapes
_SOME_UNKNOWN = 10  # characters
_MOST_TAGS = 20_000


@dataclass
class Page:
    number: int
    sheets: list[Sheet]
    recognised: list[Paragraph]
    pictures: list[Picture]
    is_by_ocr: bool
    """Ours, or that of the scanner which made the file."""
    fault: str
    """Why some of it is not read."""
    may_ocr: bool
    has_letters: bool
    """Shown or not."""


def read_page(
    page: pypdfium2.PdfPage, number: int, mark_link: MarkLink | None, may_ocr: bool
) -> Page:
    paper, drawing = Box(*page.get_bbox()), Drawing(page)
    with closing(page.get_textpage()) as text:
        runs = unclipped(list(Letters(text).runs()), drawing)
    respell(runs)
    is_picture = sum(box.area for box in drawing.pictures) > _LARGE_PICTURE * paper.area
    shown = visible(page, runs, drawing)
    mark_bold(page, shown)
    layer = _unseen_layer(runs, shown, drawing) if is_picture or not shown else []
    fault = _fault(
        [*shown, *layer],
        drawing,
        is_picture and not layer and not _is_backdrop(shown, drawing, paper),
    )
    recognised = _recognised(page, drawing, fault) if fault and may_ocr else []
    pictures = [] if fault or layer else pictures_of_text(page, drawing, paper, may_ocr)
    if not all(one.paragraphs for one in pictures):
        fault = PARTLY_SCANNED
    if fault == GARBLED:
        shown = [run for run in shown if run.text.strip(UNKNOWN) and not recognised]
        layer = []
    kept = {run.index for run in (*shown, *layer)}
    for run in (run for run in runs if run.index not in kept):
        run.text = ""
    levels = dict(_tagged_headings(page))
    notes = Annotations(page)
    notes.values = notes.values or drawing.tick_boxes()
    sheets = sheets_of(runs, drawing.rules, notes, paper, levels, mark_link)
    if not fault and _unknown(shown) >= _SOME_UNKNOWN:
        fault = PARTLY_GARBLED
    return Page(
        number,
        sheets,
        recognised,
        [one for one in pictures if one.paragraphs],
        bool(layer or recognised or any(one.paragraphs for one in pictures)),
        "" if recognised else fault,
        may_ocr,
        bool(runs),
    )


def _unseen_layer(runs: list[Run], shown: list[Run], drawing: Drawing) -> list[Run]:
    """A scanner sizes each word to fit its picture, which would pass for headings and marks."""
    seen = {run.index for run in shown}
    layer = ocr_layer([run for run in runs if run.index not in seen], drawing)
    if _length(shown) > max(_length(layer), _LONGEST_STAMP) or not layer:
        return []
    usual = median(run.style.size for run in layer)
    for run in layer:
        if run.style.size < 1.5 * usual:
            run.style = run.style._replace(size=usual)
    return layer


def _is_backdrop(runs: list[Run], drawing: Drawing, paper: Box) -> bool:
    """A slide or a cover has its words on the picture, and a scan has them along its edges."""
    across, down = (paper.right - paper.left) / 8, (paper.bottom - paper.top) / 8
    middle = Box(paper.left + across, paper.top + down, paper.right - across, paper.bottom - down)
    inner = [run for run in runs if middle.holds(*run.origin)]
    on_top = [run for run in inner if any(box.holds(*run.origin) for box in drawing.pictures)]
    return _length(on_top) > _LONGEST_IMPRINT


def _length(runs: list[Run]) -> int:
    return sum(len(run.text) for run in runs)


def _unknown(runs: list[Run]) -> int:
    """Signs that stand alone are bullets and icons."""
    return sum(run.text.count(UNKNOWN) for run in runs if len(run.text) > 1)


def _fault(runs: list[Run], drawing: Drawing, is_picture: bool) -> str:
    length = _length(runs)
    if 4 * sum(run.text.count(UNKNOWN) for run in runs) > max(length, _SOME_UNKNOWN):
        return GARBLED
    is_drawn = not runs and (drawing.pictures or drawing.curves > _MANY_CURVES)
    return SCANNED if is_drawn or (is_picture and length <= _LONGEST_STAMP) else ""


def _recognised(page: pypdfium2.PdfPage, drawing: Drawing, fault: str) -> list[Paragraph]:
    """A stamp on a scan is read from the text layer, so it is kept out of the picture."""
    with left_out(drawing.texts if fault == SCANNED else ()):
        bitmap = page.render(scale_for(page), may_draw_forms=False)
    with closing(bitmap):
        return ocr.recognised(bitmap.to_pil().convert("RGB"))


def _tagged_headings(page: pypdfium2.PdfPage) -> Iterator[tuple[int, int]]:
    """The id of each piece of content that is tagged as a heading, and its level."""
    tree = raw.FPDF_StructTree_GetForPage(page)
    tops = range(raw.FPDF_StructTree_CountChildren(tree))
    waiting: list[tuple[Any, int]] = [
        (raw.FPDF_StructTree_GetChildAtIndex(tree, n), 0) for n in tops
    ]
    for _ in range(_MOST_TAGS):
        if not waiting:
            break
        element, level = waiting.pop()
        tag = wide_text(partial(raw.FPDF_StructElement_GetType, element))
        level = int(tag[1]) if tag in ("H1", "H2", "H3", "H4", "H5", "H6") else level
        for index in range(raw.FPDF_StructElement_CountChildren(element)):
            if child := raw.FPDF_StructElement_GetChildAtIndex(element, index):
                waiting.append((child, level))
            elif (
                level
                and (own := raw.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0
            ):
                yield own, level
    raw.FPDF_StructTree_Close(tree)
