"""What the ink of a line shows and its reading does not: raised digits, size and weight."""

import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from statistics import median_high
from typing import NamedTuple

import cv2
import numpy as np

from engine.sources.marks import lowered, raised
from engine.sources.readers.ocr_engine import Pixels, Reading, reading

_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_MARK = re.compile(r"[-−+]?\d+(?:[-–,.]\d+)*|[a-z]")
_NO_MARK = re.compile(f'[°%‰"“”*]|{_IDEOGRAPH.pattern}')
_SPACED = re.compile(r"[0-9A-Za-z(=×+$€£]")
_RAISED = re.compile("[⁰¹²³⁴-⁹⁻⁺]+")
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


def with_raised(read: Reading, line: Pixels) -> str:
    """The model gives $45 with a raised 1 as $451, $45' or $45, so the two are read apart."""
    marks, is_chinese = [], bool(_IDEOGRAPH.search(read.text))
    for run in _raised_runs(ink_of(line), is_chinese) if re.search(r"\d", read.text) else ():
        alone, rest = _parted(line, run)
        mark = _plain(reading(alone).text).replace(" ", "")
        if _MARK.fullmatch(mark) and _is_mark(mark, run[0].right, read, without := reading(rest)):
            marks.append((run[0].right, mark))
            read, line = without, rest
    text = read.text
    for place, mark in reversed(marks):
        at = len(_left_of(place, read))
        after = text[at:].lstrip()
        text = text[:at] + raised(mark) + " " * bool(_SPACED.match(after)) + after
    text = _RAISED.sub(lambda high: raised(_plain(high[0])), text)
    return _LOWERED.sub(lambda low: lowered(_plain(low[0]), text[: low.start()]), text)


def _is_mark(mark: str, place: float, whole: Reading, without: Reading) -> bool:
    """What the line has lost shows if it was a degree sign, or a part of a character."""
    lost = "".join(Counter(_plain(whole.text)) - Counter(_plain(without.text)))
    follows_figure = _left_of(place, without)[-1:].isdigit()
    return not _NO_MARK.search(lost) and (follows_figure or any(map(str.isdigit, lost)))


def _left_of(place: float, read: Reading) -> str:
    ends = [0, *(one.end() for one in re.finditer(r"\S", read.text))]
    return read.text[: ends[: bisect(read.places, place) + 1][-1]]


def _plain(digits: str) -> str:
    return unicodedata.normalize("NFKC", digits)


def _blots(ink: Pixels, least: float = 0.2) -> list[_Blot]:
    """From the left, without specks, and without the rules and other lines that reach in."""
    stats, room = cv2.connectedComponentsWithStats(ink)[2][1:].tolist(), len(ink)
    return sorted(
        _Blot(left, left + width, top, top + height)
        for left, top, width, height, area in stats
        if height > least * room and area > 2 and (top > 0 or room / 4 < height < 0.7 * room)
        if top + height < room or 3 * width > height > room / 3
    )


def _raised_runs(ink: Pixels, is_chinese: bool) -> Iterator[list[_Blot]]:
    """Small print above the baseline that is next to a word, with its signs and commas."""
    blots = [part for blot in _blots(ink, 0) for part in _unstuck(blot, ink)]
    tallest = max((blot.height for blot in blots), default=0)
    letters = [blot for blot in blots if blot.height > tallest / 3]
    above = {blot for blot in blots if _stands_above(blot, letters)}
    level = [blot for blot in letters if blot not in above]
    blots = [blot for blot in blots if not any(_is_over(blot, one) for one in level)]
    for run in (list(group) for is_above, group in groupby(blots, above.__contains__) if is_above):
        tall = _measures(run[0], letters)[0] * (0.7 / 0.9 if is_chinese else 1)
        before = max((blot.right for blot in blots if blot < run[0]), default=run[0].left)
        # A quotation mark or a hyphen after it is smaller, and no piece of a broken digit.
        end = max((blot.right for blot in run if blot.height > 0.42 * tall), default=0)
        if end and run[0].left - before < 0.4 * tall:
            yield [blot for blot in run if blot.left <= end]


def _unstuck(blot: _Blot, ink: Pixels) -> list[_Blot]:
    """In heavy print a mark touches its digit, and then juts out at the top right."""
    own = ink[blot.top : blot.bottom, blot.left : blot.right]
    cut = int(np.flatnonzero(own[blot.height * 3 // 4 :].any(axis=0))[-1]) + 1
    digit, mark = (np.flatnonzero(part.any(axis=1)) for part in (own[:, :cut], own[:, cut:]))
    is_two = blot.width > 0.8 * blot.height and min(cut, blot.width - cut) > blot.height / 5
    if not is_two or not 0 < digit[0] < 0.4 * blot.height:
        return [blot]
    return [
        blot._replace(right=blot.left + cut, top=blot.top + int(digit[0])),
        blot._replace(left=blot.left + cut, bottom=blot.top + int(mark[-1]) + 1),
    ]


def _is_over(blot: _Blot, other: _Blot) -> bool:
    """As the dot of an i is, or the upper ring of a per cent sign."""
    shared = min(blot.right, other.right) - max(blot.left, other.left)
    return blot.bottom < other.bottom and shared > 0.4 * min(blot.width, other.width)


def _measures(blot: _Blot, letters: list[_Blot]) -> tuple[float, float]:
    """The height of the capitals around it, and their baseline."""
    at = bisect(letters, blot)
    near = letters[max(at - 15, 0) : at + 15]
    tall = float(np.percentile([one.height for one in near], 85, method="higher"))
    return tall, median_high(one.bottom for one in near if one.height > 0.6 * tall)


def _stands_above(blot: _Blot, letters: list[_Blot]) -> bool:
    tall, baseline = _measures(blot, letters)
    return baseline - blot.bottom > 0.25 * tall and blot.height < 0.95 * tall


def _parted(line: Pixels, run: list[_Blot]) -> tuple[Pixels, Pixels]:
    """The run alone with some paper around it, and the line without it."""
    top, bottom = min(blot.top for blot in run), max(blot.bottom for blot in run)
    right = max(blot.right for blot in run)
    area = np.s_[max(top - 1, 0) : bottom + 1, max(run[0].left - 1, 0) : right + 1]
    rest, paper = line.copy(), int(np.median(line))
    rest[area] = paper
    return np.pad(line[area], (bottom - top) // 3, constant_values=paper), rest
