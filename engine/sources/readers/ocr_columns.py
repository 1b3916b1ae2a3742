"""Puts the lines that were recognised on a page into columns and rows, in reading order."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.sources.tables.cells import is_figure

_FEWEST_LINE_NUMBERS = 10
_LONG = 9  # heights: a line in a column of prose is longer, and a table's cell seldom is


class Box(NamedTuple):
    """A line or a cell. All measures are in pixels, from the top left."""

    left: float
    right: float
    middle: float
    height: float
    text: str
    size: float
    """That of its type."""
    stroke: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_long(self) -> bool:
        return self.width > _LONG * self.height


def columns_of(boxes: Sequence[Box]) -> Iterator[Sequence[Box]]:
    """What spans several columns, as a title does, is one of its own."""
    gutter = _gutter(boxes)
    if gutter is None:
        yield boxes
        return
    for is_split, bands in groupby(_judged(_bands(boxes, gutter), gutter), lambda one: one[0]):
        joined = [box for _, band in bands for box in band]
        if is_split:
            yield from (column for side in _sides(joined, gutter) for column in columns_of(side))
        else:
            yield from columns_of(joined) if len(joined) < len(boxes) else [joined]


def _gutter(boxes: Sequence[Box]) -> float | None:
    """Just before a long line that has another on its left, where the fewest lines cross."""
    long = [box for box in boxes if box.is_long]
    places = [
        box.left - box.height / 4
        for box in long
        if any(one.right < box.left and abs(one.middle - box.middle) < box.height for one in long)
    ]
    return min(places, key=lambda x: sum(box.left < x < box.right for box in boxes), default=None)


def _bands(boxes: Sequence[Box], gutter: float) -> list[list[Box]]:
    """Parted by blank space across the page, and around whatever crosses the gutter."""
    bands: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.middle):
        last = bands[-1][-1] if bands else box
        is_apart = box.middle - last.middle > 2 * max(box.height, last.height)
        if not bands or is_apart or _crosses(box, gutter) != _crosses(last, gutter):
            bands.append([])
        bands[-1].append(box)
    return bands


def _crosses(box: Box, gutter: float) -> bool:
    return box.left < gutter < box.right


def _sides(band: Sequence[Box], gutter: float) -> tuple[list[Box], list[Box]]:
    return [box for box in band if box.right <= gutter], [box for box in band if box.left >= gutter]


def _judged(bands: list[list[Box]], gutter: float) -> Iterator[tuple[bool, list[Box]]]:
    """Each with whether it is in columns. Where only one of them has text, they go on."""
    is_split = False
    for band in bands:
        left, right = _sides(band, gutter)
        if left and right:
            is_split = (_is_prose(left) and _is_prose(right)) or _flows(left)
        elif not left and not right:
            is_split = False
        yield is_split, band


def _is_prose(side: Sequence[Box]) -> bool:
    return 2 * sum(box.width for box in side if box.is_long) > sum(box.width for box in side)


def _flows(side: Sequence[Box]) -> bool:
    """Unlike a table's labels, most lines of a paragraph reach the edge of their column."""
    edge = max(box.right for box in side)
    full = sum(box.is_long and box.right > edge - 2 * box.height for box in side)
    return full > max(4, len(side) / 2)


def rows_of(column: Sequence[Box]) -> list[list[Box]]:
    """The boxes that stand level with each other, from the left."""
    rows: list[list[Box]] = []
    for box in sorted(column, key=lambda box: box.middle):
        if rows and box.middle - rows[-1][0].middle < 0.45 * max(box.height, rows[-1][0].height):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [_with_words_joined(sorted(row)) for row in rows]


def _with_words_joined(row: list[Box]) -> list[Box]:
    """A typewriter's spaces are wide and line up, so they were cut as if they parted columns."""
    joined = row[:1]
    for box in row[1:]:
        last = joined[-1]
        letter = min((last.width + box.width) / len(last.text + box.text), box.height / 2)
        if box.left - last.right < 2.2 * letter and not is_figure(box.text):
            joined[-1] = last._replace(right=box.right, text=f"{last.text} {box.text}")
        else:
            joined.append(box)
    return joined


def without_line_numbers(boxes: Sequence[Box]) -> Sequence[Box]:
    """Those down the margin of a court's paper. A table's rows have several cells after theirs."""
    margin = min((box.left for box in boxes if not box.text.isdecimal()), default=0)
    numbers = sorted(
        (box for box in boxes if box.left < margin - box.height), key=lambda box: box.middle
    )
    steps = [int(lower.text) - int(upper.text) for upper, lower in pairwise(numbers)]
    rest = [box for box in boxes if box not in numbers]
    rows = rows_of(rest)
    is_counted = steps.count(1) >= _FEWEST_LINE_NUMBERS
    return rest if is_counted and 2 * sum(len(row) > 1 for row in rows) < len(rows) else boxes
