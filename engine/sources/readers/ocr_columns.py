"""Puts the lines that were recognised on a page into columns, in reading order."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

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
