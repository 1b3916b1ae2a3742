"""Pictures of text on a page that has text of its own, such as a pasted letter or table."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray

from engine.sources.document import Paragraph
from engine.sources.readers import ocr
from engine.sources.readers.pdf.drawing import Drawing
from engine.sources.readers.pdf.values import Box
from engine.sources.readers.pdf.visibility import Rendering

_SMALLEST = 0.05  # of the page
_SCALE = 200 / 72
_MOST_PIXELS = 4000  # on a side
_CONTRAST = 80  # of 255
_FEWEST_EDGES = 30  # of strokes across a line, as in two or three words
_LINE_HEIGHTS = range(6, 70)  # pixels


class Picture(NamedTuple):
    box: Box
    """From the top left of the page."""
    paragraphs: list[Paragraph]
    """Empty without OCR."""


def scale_for(page: pypdfium2.PdfPage) -> float:
    return float(min(_SCALE, _MOST_PIXELS / max(page.get_size())))


def pictures_of_text(
    page: pypdfium2.PdfPage, drawing: Drawing, paper: Box, may_ocr: bool
) -> list[Picture]:
    """Their large type heads nothing, since the page's own text goes on after them."""
    large = [box for box in drawing.pictures if box.area > _SMALLEST * paper.area]
    if not large:
        return []
    grey, found = Rendering(page, scale_for(page), without=drawing.texts), []
    for box in large:
        if not _has_lines(own := grey.at(box)):
            continue
        read = ocr.recognised(_image(own)) if may_ocr else []
        across, down = paper.left, paper.bottom
        at = Box(box.left - across, down - box.bottom, box.right - across, down - box.top)
        found.append(Picture(at, [one._replace(level=0) for one in read]))
        own[:] = 255  # or another picture in the same place would be read as this one
    return found


def _image(grey: NDArray[Any]) -> Any:
    from PIL import Image  # only the `ocr` extra has it

    return Image.fromarray(grey.astype(np.uint8)).convert("RGB")


def _has_lines(grey: NDArray[Any]) -> bool:
    """Whether lines of print on plain paper fill much of it. This must work without the extra."""
    if not grey.size:
        return False
    depth = np.abs(grey - int(np.median(grey[::4, ::4])))
    edges = np.count_nonzero(np.diff(depth > _CONTRAST), axis=1)
    heights = [len(list(rows)) for is_line, rows in groupby(edges >= _FEWEST_EDGES) if is_line]
    lines = [height for height in heights if height in _LINE_HEIGHTS]
    is_paper = (depth < _CONTRAST / 2).mean() > 0.7
    return bool(is_paper and len(lines) > 2 and sum(lines) > 0.2 * np.count_nonzero(edges))
