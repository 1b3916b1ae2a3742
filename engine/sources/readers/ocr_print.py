"""What the ink of a line shows and its reading does not: raised digits, size and weight."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from engine.sources.marks import lowered, raised
from engine.sources.readers.ocr_engine import Pixels, Reading
from engine.text.sentences import Span

_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_LOWERED = re.compile("[₀-₉]+")


class _Blot(NamedTuple):
    """Connected ink, which is mostly one letter."""

    left: int
    right: int
    top: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


def ink_of(line: Pixels) -> Pixels:
    """Ones for the print, be it dark on light or light on dark."""
    _, light = cv2.threshold(line, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    is_paper_light = light[[0, -1]].mean() + light.mean() > 1
    return 1 - light if is_paper_light else light


def type_size(text: str, ink: Pixels) -> float:
    """In pixels. A capital is 0.7 of it high, and a Chinese character 0.9."""
    blots = _blots(ink) or [_Blot(0, 0, 0, len(ink) // 2)]
    if _IDEOGRAPH.search(text):
        tops, bottoms = [blot.top for blot in blots], [blot.bottom for blot in blots]
        return float(np.percentile(bottoms, 90) - np.percentile(tops, 10)) / 0.9
    return float(np.percentile([blot.height for blot in blots], 85)) / 0.7


def stroke_width(ink: Pixels) -> float:
    """Of the upright strokes, which are those that bold type widens."""
    edges = np.diff(np.pad(ink, ((0, 0), (1, 1))).astype(np.int8)).ravel()
    runs = np.sort(np.flatnonzero(edges < 0) - np.flatnonzero(edges > 0))
    return float(runs[: len(runs) * 3 // 4].mean()) if len(runs) > 1 else 0


def with_raised(read: Reading, ink: Pixels) -> str:
    """The model often gives $45 with a raised 1 as $451."""
    is_raised = [character in _RAISED for character in read.text]
    printed = [index for index, character in enumerate(read.text) if not character.isspace()]
    for index in _raised_among(read, _blots(ink)) if any(map(str.isdigit, read.text)) else ():
        is_raised[printed[index]] = True
    for spaced in re.finditer(r"(?<=\s)[0-9]+", read.text):  # "jumpy 7" only seems to be raised
        if all(is_raised[slice(*spaced.span())]):
            is_raised[slice(*spaced.span())] = [False] * len(spaced[0])
    runs = groupby(zip(read.text, is_raised, strict=True), key=lambda pair: pair[1])
    texts = [(is_up, "".join(character for character, _ in run)) for is_up, run in runs]
    text = "".join(raised(_plain(text)) if is_up else text for is_up, text in texts)
    return _LOWERED.sub(lambda low: lowered(_plain(low[0]), text[: low.start()]), text)


def _plain(digits: str) -> str:
    return unicodedata.normalize("NFKC", digits)


def _blots(ink: Pixels) -> list[_Blot]:
    """From the left, without specks, and without the rules and other lines that reach in."""
    stats, room = cv2.connectedComponentsWithStats(ink)[2][1:].tolist(), len(ink)
    return sorted(
        _Blot(left, left + width, top, top + height)
        for left, top, width, height, _ in stats
        if height > room / 5 and top > 0 and (top + height < room or 3 * width > height > room / 3)
    )


def _raised_among(read: Reading, blots: list[_Blot]) -> Iterator[int]:
    """Which characters are raised digits or their signs, counted without spaces."""
    characters = "".join(_plain(one)[0] for one in read.text if not one.isspace())
    above = [_stands_above(blots, index) for index in range(len(blots))]
    for is_above, pairs in groupby(zip(blots, above, strict=True), key=lambda pair: pair[1]):
        if not is_above:
            continue
        run = [blot for blot, _ in pairs]
        # The model places a character only to within half its width, so the ink gives the count.
        count = sum(max(round(blot.width / blot.height / 0.7), 1) for blot in run)
        middle, reach = (run[0].left + run[-1].right) / 2, run[0].height
        numbers = [
            (abs((read.places[start] + read.places[end - 1]) / 2 - middle), start, end)
            for start, end in _numbers(characters, count)
        ]
        distance, start, end = min(numbers, default=(reach, 0, 0))
        is_degree = characters[end : end + 1] in ("°", "o") and read.places[end] > run[0].left
        if distance < reach and not is_degree:
            yield from range(start, end)


def _numbers(characters: str, digits: int) -> Iterator[Span]:
    """The last so many digits of each number or list, with a sign too small to be a blot."""
    pattern = rf"(?=((?:(?<=\w)[-−])?\d(?:,?\d){{{digits - 1}}})(?!\d))"
    return (one.span(1) for one in re.finditer(pattern, characters) if not _is_signed(one))


def _is_signed(found: re.Match[str]) -> bool:
    return bool(re.fullmatch(r"\w[-−]", found.string[max(found.start() - 2, 0) : found.start()]))


def _stands_above(blots: list[_Blot], index: int) -> bool:
    """The upper ring of "%" does too, but the stroke starts below it."""
    blot, near = blots[index], blots[max(index - 15, 0) : index + 15]
    tall = float(np.percentile([other.height for other in near], 90))
    baseline = median(other.bottom for other in near if other.height > 0.6 * tall)
    is_ring = any(one.left < blot.right and one.height > blot.height for one in blots[index:][1:2])
    is_small = 0.45 * tall < blot.height < 0.95 * tall
    return baseline - blot.bottom > 0.27 * tall and is_small and not is_ring
