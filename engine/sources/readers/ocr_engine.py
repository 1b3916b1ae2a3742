"""The two models that come inside RapidOCR: one finds lines of text, and one reads them."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import rapidocr
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[Any]
Corners = NDArray[Any]
"""The four of a line, clockwise from its top left."""

_HEIGHT = 48  # pixels, at which the model reads a line
_THINNEST = 12  # pixels; less holds no line, and RapidOCR would enlarge it without limit
_WIDER = 1.25  # in narrow type, the model may take "444" for "44"


class Reading(NamedTuple):
    text: str
    confidence: float
    places: list[float]
    """How far from the left each character stands, in pixels. Spaces have none."""


def lines_in(page: Image.Image, scale: float) -> list[Corners]:
    """Finding them is slow, so it is done in a copy at this scale."""
    width, height = (round(side * scale) for side in page.size)
    if min(width, height) < _THINNEST:
        return []
    found = _engine()(page.resize((width, height)).convert("RGB")).boxes
    return [] if found is None else [corners / scale for corners in found]


def reading(line: Pixels) -> Reading:
    height, width = line.shape
    size = (max(round(_WIDER * _HEIGHT * width / height), 1), _HEIGHT)
    scaled = Image.fromarray(line).resize(size).convert("RGB")
    found = _engine().recognize_txt([np.asarray(scaled)])
    words = found.word_results[0]
    step = width / (words.line_txt_len or 1)
    places = [(column + 0.5) * step for word in words.word_cols for column in word]
    return Reading(found.txts[0].strip(), found.scores[0], places)


@cache
def _engine() -> Any:
    # Given the paths of its models, RapidOCR never tries to download them.
    models = Path(rapidocr.__file__).parent / "models"
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.return_word_box": True,
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.use_preprocess_img": False,
            "Det.model_path": str(next(models.glob("*_det_*.onnx"))),
            "Det.limit_side_len": 32,
            "Det.box_thresh": 0.3,  # reading a line tells better whether it is one
            "Det.max_candidates": 3000,
            "Rec.model_path": str(next(models.glob("*_rec_*.onnx"))),
            "Rec.rec_img_shape": [3, _HEIGHT, 96],  # a short cell is padded to this width
        }
    )
