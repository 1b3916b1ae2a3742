"""Turns a picture upright, cuts out its lines and has them read."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from engine.sources.readers.ocr_columns import Box
from engine.sources.readers.ocr_engine import Corners, Pixels, lines_in, reading
from engine.sources.readers.ocr_print import ink_of, stroke_width, type_size, with_raised

_ILLEGIBLE = "[illegible]"
_SURE = 0.8  # print scores over 0.9, and the patterns in a photograph mostly under 0.7
_DRIFT = 0.2  # of a line's height, over its length; less is the imprecision of its outline
_USUAL_PIXELS, _MOST_PIXELS = 1_200_000, 4_000_000  # of the copy in which lines are looked for
_SMALLEST_LINE = 13  # pixels high in that copy


class _Strip(NamedTuple):
    """A line, cut out and made level."""

    pixels: Pixels
    left: float
    middle: float
    slope: float

    def between(self, start: int, end: int) -> "_Strip":
        middle = self.middle + self.slope * start
        return _Strip(self.pixels[:, start:end], self.left + start, middle, self.slope)


def boxes_in(image: Image.Image) -> list[Box]:
    page = image.convert("L")
    if page.height > 2.5 * page.width and page.width * page.height > 2 * _USUAL_PIXELS:
        return _in_halves(page)
    lines = _lines(page)
    if angle := _angle(np.asarray(page), lines):
        page = page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        lines = _lines(page)
    pixels = np.asarray(page)
    strips = _split([_strip(pixels, _squared(line)) for line in lines])
    return _legible([(box, score) for box, score in map(_box, strips) if box.text])


def _in_halves(page: Image.Image) -> list[Box]:
    """Shrunk as a whole, a long screenshot would be illegible. It is cut at its plainest row."""
    third = page.height // 3
    rows = np.asarray(page)[third : 2 * third].astype(np.int16)
    cut = third + int(np.abs(np.diff(rows)).sum(axis=1).argmin())
    upper, lower = (page.crop((0, a, page.width, b)) for a, b in ((0, cut), (cut, page.height)))
    return boxes_in(upper) + [box._replace(middle=box.middle + cut) for box in boxes_in(lower)]


def _lines(page: Image.Image) -> list[Corners]:
    usual, most = ((n / page.width / page.height) ** 0.5 for n in (_USUAL_PIXELS, _MOST_PIXELS))
    lines = lines_in(page, min(usual, 2))
    height = median([min(_sides(line)) for line in lines] or [page.height])
    is_small_print = height * usual < _SMALLEST_LINE
    return lines_in(page, min(most, 2)) if is_small_print and usual < 2 else lines


def _sides(line: Corners) -> tuple[float, float]:
    return float(np.linalg.norm(line[1] - line[0])), float(np.linalg.norm(line[2] - line[1]))


def _angle(pixels: Pixels, lines: list[Corners]) -> float:
    """How far to turn the page anticlockwise for its lines to run from left to right."""
    longest = sorted(map(_lengthwise, lines), key=_sides, reverse=True)[:15]
    if not longest:
        return 0
    angles = [float(np.degrees(np.arctan2(*(line[1] - line[0])[::-1]))) for line in longest]
    angle = sorted(angles)[len(angles) // 2]
    alike = [line for line, own in zip(longest, angles, strict=True) if abs(own - angle) < 10]
    strips = [_strip(pixels, line).pixels for line in alike[:3]]
    samples = [strip[:, : 12 * len(strip)] for strip in strips]
    if _legibility([np.rot90(sample, 2) for sample in samples]) > _legibility(samples):
        angle += 180
    length, height = _sides(longest[0])
    return angle if abs(np.radians(angle)) * length > _DRIFT * height else 0


def _lengthwise(line: Corners) -> Corners:
    width, height = _sides(line)
    return line if 1.5 * width > height else np.roll(line, -1, axis=0)


def _legibility(lines: list[Pixels]) -> float:
    return sum(len(read.text) * read.confidence**8 for read in map(reading, lines))


def _squared(line: Corners) -> Corners:
    """A short word's outline may be tilted by the shape of its letters."""
    width, height = _sides(line)
    (left, top), (right, bottom) = line.min(axis=0), line.max(axis=0)
    level = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    return line if width > 4 * height else level


def _strip(pixels: Pixels, line: Corners) -> _Strip:
    width, height = (round(side) + 1 for side in _sides(line))
    level = np.array([[0, 0], [width, 0], [width, height]], np.float32)
    turn = cv2.getAffineTransform(line[:3].astype(np.float32), level)
    cut = cv2.warpAffine(
        pixels, turn, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    left, middle = (line[0] + line[3]) / 2
    return _Strip(cut, float(left), float(middle), float(line[1][1] - line[0][1]) / width)


def _inked(strip: _Strip) -> Pixels:
    """The columns of pixels that have any print."""
    return np.flatnonzero(ink_of(strip.pixels).any(axis=0))


def _gaps(strip: _Strip) -> list[tuple[int, int]]:
    """From the margin on the left."""
    inked = np.append(-len(strip.pixels), _inked(strip))
    wide = np.flatnonzero(np.diff(inked) > len(strip.pixels) / 2)
    return [(int(inked[index]), int(inked[index + 1])) for index in wide]


def _split(strips: list[_Strip]) -> Iterator[_Strip]:
    """The model runs a line on over a narrow gutter. A gap after which other lines start is one."""
    gaps = [(strip, _gaps(strip)) for strip in strips]
    starts = np.array([strip.left + end for strip, own in gaps for _, end in own])
    for strip, own in gaps:
        (height, width), left = strip.pixels.shape, 0
        margin = height // 4
        for start, end in own[1:]:
            if end - start > height or (abs(starts - strip.left - end) < margin).sum() > 3:
                yield strip.between(left, start + margin + 1)
                left = end - margin
        if own:
            yield strip.between(left, width)


def _box(strip: _Strip) -> tuple[Box, float]:
    read, ink = reading(strip.pixels), ink_of(strip.pixels)
    height, width = ink.shape
    inked = _inked(strip).tolist() or [0]
    box = Box(
        left=strip.left + inked[0],
        right=strip.left + inked[-1],
        middle=strip.middle + strip.slope * width / 2,
        height=height,
        text=with_raised(read, strip.pixels),
        size=type_size(read.text, ink),
        stroke=stroke_width(ink),
    )
    return box, read.confidence


def _legible(read: list[tuple[Box, float]]) -> list[Box]:
    """A smudged line of a page leaves a mark. What a photograph seems to say leaves none."""
    # A lone digit has no neighbours to raise its score, and is often a table's cell.
    sure = [box for box, score in read if score >= (0.5 if box.text.isdigit() else _SURE)]
    if not any(sum(map(str.isalnum, box.text)) > 2 for box in sure):
        return []
    doubtful = [box for box, _ in read if box not in sure and len(box.text) > 3]
    return sure + [box._replace(text=_ILLEGIBLE) for box in doubtful if len(doubtful) < len(sure)]
