"""Finds and recognises the lines of a picture, with the models that come inside RapidOCR."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rapidocr
from numpy.typing import NDArray
from PIL import Image

from engine.sources.readers.ocr_layout import Box

Pixels = NDArray[Any]

_SEARCHED_PIXELS = 1_200_000  # lines are found in a smaller copy, and read in the picture itself
_SURE = 0.8  # print scores over 0.9, and the patterns in a photograph mostly under 0.7
_SLANT = 0.3  # degrees, at which a line drifts by a third of its height across a page


def boxes_in(image: Image.Image) -> list[Box]:
    page = image.convert("L")
    outlines = _outlines(page)
    if angle := _angle(page, outlines):
        page = page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        outlines = _outlines(page)
    pixels = np.asarray(page)
    boxes = _split(pixels, [_upright(outline) for outline in outlines])
    read = _read([_crop(pixels, box) for box in boxes])
    return [
        _tight(pixels, box)._replace(text=text.strip())
        for box, (text, score) in zip(boxes, read, strict=True)
        if text.strip() and score >= _SURE
    ]


@cache
def _engine() -> Any:
    # ONNX Runtime reports to its makers unless this is set before it is loaded.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # Given the paths of its models, RapidOCR never tries to download them.
    models = Path(rapidocr.__file__).parent / "models"
    return rapidocr.RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.use_preprocess_img": False,
            "Det.model_path": str(next(models.glob("*_det_*.onnx"))),
            "Det.limit_side_len": 64,
            "Det.max_candidates": 3000,
            "Rec.model_path": str(next(models.glob("*_rec_*.onnx"))),
            "Rec.rec_batch_num": 1,
            "Rec.rec_img_shape": [3, 48, 96],
        }
    )


def _outlines(page: Image.Image) -> list[Pixels]:
    """The four corners of each line, clockwise from the top left."""
    scale = min((_SEARCHED_PIXELS / (page.width * page.height)) ** 0.5, 2)
    small = page.resize((round(page.width * scale) or 1, round(page.height * scale) or 1))
    found = _engine()(small.convert("RGB")).boxes
    return [] if found is None else [outline / scale for outline in found]


def _read(crops: list[Pixels]) -> list[tuple[str, float]]:
    if not crops:
        return []
    found = _engine().recognize_txt([cv2.cvtColor(crop, cv2.COLOR_GRAY2BGR) for crop in crops])
    return list(zip(found.txts, found.scores, strict=True))


def _angle(page: Image.Image, outlines: list[Pixels]) -> float:
    """How far to turn the page anticlockwise for its lines to run from left to right."""
    lines = sorted(map(_lengthwise, outlines), key=lambda line: -_length(line))[:15]
    if not lines:
        return 0
    angles = [float(np.degrees(np.arctan2(*(line[1] - line[0])[::-1]))) for line in lines]
    angle = sorted(angles)[len(angles) // 2]
    pixels = np.asarray(page)
    level = [line for line, own in zip(lines, angles, strict=True) if abs(own - angle) < 10]
    samples = [_start_of(pixels, line) for line in level[:3]]
    if _legibility([np.rot90(sample, 2) for sample in samples]) > _legibility(samples):
        angle += 180
    return angle if abs(angle) > _SLANT else 0


def _lengthwise(outline: Pixels) -> Pixels:
    return outline if 1.5 * _length(outline) > _length(outline[1:]) else np.roll(outline, -1, 0)


def _length(corners: Pixels) -> float:
    return float(np.linalg.norm(corners[1] - corners[0]))


def _start_of(pixels: Pixels, line: Pixels) -> Pixels:
    width, height = round(_length(line)) + 1, round(_length(line[1:])) + 1
    level = np.array([[0, 0], [width, 0], [width, height]], np.float32)
    turn = cv2.getAffineTransform(line[:3].astype(np.float32), level)
    size = (min(width, 10 * height), height)
    return cv2.warpAffine(pixels, turn, size, borderMode=cv2.BORDER_REPLICATE)


def _legibility(crops: list[Pixels]) -> float:
    return sum(len(text) * score**8 for text, score in _read(crops))


def _upright(outline: Pixels) -> Box:
    (left, top), (right, bottom) = outline.min(0), outline.max(0)
    return Box(int(left), int(top), int(right) + 1, int(bottom) + 1)


def _crop(pixels: Pixels, box: Box) -> Pixels:
    return pixels[max(box.top, 0) : box.bottom, max(box.left, 0) : box.right]


def _ink(crop: Pixels) -> Pixels:
    """Which pixels are print, be it dark on light or light on dark."""
    _, light = cv2.threshold(crop, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    return np.asarray(light == int(light.mean() < 0.5))


def _gaps(pixels: Pixels, box: Box) -> Iterator[tuple[int, int]]:
    inked = np.flatnonzero(_ink(_crop(pixels, box)).any(0)) + box.left
    for index in np.flatnonzero(np.diff(inked) > 0.5 * box.height):
        yield int(inked[index]), int(inked[index + 1])


def _split(pixels: Pixels, boxes: list[Box]) -> list[Box]:
    """The model runs a line on over a narrow gutter. A gap where other lines start is one."""
    gaps = [list(_gaps(pixels, box)) for box in boxes]
    starts = [_tight(pixels, box).left for box in boxes] + [end for own in gaps for _, end in own]
    pieces = []
    for box, own in zip(boxes, gaps, strict=True):
        margin, left = box.height // 4, box.left
        for start, end in own:
            if sum(abs(other - end) < margin for other in starts) > 3 or end - start > box.height:
                pieces.append(box._replace(left=left, right=start + margin))
                left = end - margin
        pieces.append(box._replace(left=left))
    return pieces


def _tight(pixels: Pixels, box: Box) -> Box:
    inked = np.flatnonzero(_ink(_crop(pixels, box)).any(0)) + box.left
    return box._replace(left=int(inked[0]), right=int(inked[-1])) if len(inked) else box
