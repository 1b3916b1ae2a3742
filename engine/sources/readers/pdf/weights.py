"""Tells bold type by its strokes where a font has no name, as Chromium's Chinese ones have none."""

from collections import defaultdict
from statistics import median

import numpy as np
import pypdfium2
from pypdfium2 import raw

from engine.sources.readers.pdf.letters import Run
from engine.sources.readers.pdf.pictures import scale_for
from engine.sources.readers.pdf.visibility import Rendering

_BOLD = 1.25  # times the width of the usual strokes


def mark_bold(page: pypdfium2.PdfPage, runs: list[Run]) -> None:
    """One character may mislead, so all that a font draws are judged together."""
    nameless = [run for run in runs if not run.style.font.name and run.text[:1].isalnum()]
    if not nameless:
        return
    fonts: dict[bytes, list[tuple[Run, float]]] = defaultdict(list)
    grey = Rendering(page, scale_for(page))
    for run in nameless:
        paper = np.abs(grey.at(run.box) - (run.style.shade or 0))
        ink = np.pad(paper.max(initial=0) - paper, 1)
        outline = np.abs(np.diff(ink)).sum() + np.abs(np.diff(ink, axis=0)).sum()
        width = float(ink.sum() / (outline or 1)) / run.style.size
        fonts[bytes(raw.FPDFTextObj_GetFont(run.style.handle))].append((run, width))
    usual = median(width for own in fonts.values() for _, width in own)
    for own in fonts.values():
        for run, _ in own if median(width for _, width in own) > _BOLD * usual else ():
            run.style = run.style._replace(font=run.style.font._replace(is_bold=True))
