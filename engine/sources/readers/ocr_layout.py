"""Makes columns, tables, headings and paragraphs of the lines that were recognised on a page."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from engine.sources.document import Paragraph
from engine.sources.tables.aligned import Chunk, Line, aligned_tables
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.grid import Grid, GridRow, plain_rows
from engine.text.characters import tidy
from engine.text.sentences import LIST_MARK

_LONG = 9  # heights: a line of a column of prose, and seldom a table's cell
_WIDE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


class Box(NamedTuple):
    """A line or a cell, in pixels from the top left."""

    left: int
    top: int
    right: int
    bottom: int
    text: str = ""

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def paragraphs_of(boxes: Sequence[Box]) -> list[Paragraph]:
    boxes = [box._replace(text=tidy(box.text)) for box in boxes]
    return list(with_rows(part for column in _columns(boxes) for part in _parts(_lines(column))))


def _columns(boxes: Sequence[Box]) -> Iterator[Sequence[Box]]:
    """In reading order. What spans the columns, as a title does, is one of its own."""
    gutter = _gutter(boxes)
    if gutter is None:
        yield boxes
        return
    bands = _bands(boxes, gutter)
    for is_split, alike in groupby(bands, lambda band: _are_columns(*_sides(band, gutter))):
        band = [box for one in alike for box in one]
        if is_split:
            yield from (column for side in _sides(band, gutter) for column in _columns(side))
        else:
            yield band


def _gutter(boxes: Sequence[Box]) -> float | None:
    long = [box for box in boxes if box.width > _LONG * box.height]
    starts = [
        box.left - box.height / 4
        for box in long
        if any(o.right < box.left and abs(o.middle - box.middle) < box.height for o in long)
    ]
    return min(
        starts,
        key=lambda x: sum(box.left < x < box.right for box in boxes),
        default=None,
    )


def _bands(boxes: Sequence[Box], gutter: float) -> list[list[Box]]:
    """Parted by blank space across the page, and around whatever crosses the gutter."""
    bands: list[list[Box]] = []
    bottom, crossed = 0, False
    for box in sorted(boxes, key=lambda box: box.middle):
        crosses = box.left < gutter < box.right
        if not bands or crosses != crossed or box.top - bottom > box.height:
            bands.append([])
        bands[-1].append(box)
        bottom, crossed = max(bottom, box.bottom), crosses
    return bands


def _sides(band: Sequence[Box], gutter: float) -> tuple[list[Box], list[Box]]:
    return [box for box in band if box.right <= gutter], [box for box in band if box.left >= gutter]


def _are_columns(left: Sequence[Box], right: Sequence[Box]) -> bool:
    def is_prose(side: Sequence[Box]) -> bool:
        long = [box.width for box in side if box.width > _LONG * box.height]
        return 2 * sum(long) > sum(box.width for box in side)

    return is_prose(left) and (is_prose(right) or not right)


def _lines(boxes: Sequence[Box]) -> list[Line]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.middle):
        if rows and box.middle - rows[-1][0].middle < 0.45 * max(box.height, rows[-1][0].height):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [
        Line(
            [Chunk(box.left, box.right, box.text) for box in sorted(row)],
            median(box.middle for box in row),
            median(box.height for box in row),
        )
        for row in rows
    ]


def _parts(lines: list[Line]) -> Iterator[Part]:
    start = 0
    for table in aligned_tables(lines):
        yield from _prose(lines[start : table.start])
        rows = [GridRow(table.headers, is_header=True)] * bool(table.headers) + table.rows
        yield Grid(rows, plain_rows(rows))
        start = table.end
    yield from _prose(lines[start:])


def _prose(lines: list[Line]) -> Iterator[Paragraph]:
    if not lines:
        return
    edge = max(line.chunks[-1].right for line in lines)
    text = lines[0].text
    for upper, lower in pairwise(lines):
        is_full = upper.chunks[-1].right > edge - 4 * upper.height
        is_near = lower.top - upper.top < 1.7 * upper.height
        if is_near and (is_full or lower.text[0].islower()) and not LIST_MARK.match(lower.text):
            text = _joined(text, lower.text)
        else:
            yield Paragraph(text)
            text = lower.text
    yield Paragraph(text)


def _joined(upper: str, lower: str) -> str:
    if re.search(r"[a-z]-$", upper) and lower[0].islower():
        return upper[:-1] + lower
    return upper + lower if _WIDE.match(upper[-1]) or _WIDE.match(lower) else f"{upper} {lower}"
