"""The order in which the shapes of a slide are read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.sources.tables.captions import Part


class Frame(NamedTuple):
    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0


class Shape(NamedTuple):
    parts: Sequence[Part]
    frame: Frame | None = None
    is_title: bool = False
    size: float = 0
    """That of its largest type, in points, where it is known."""


def grouped(shapes: Sequence[Shape], frame: Frame | None) -> Iterator[Shape]:
    """A group is read as one, wherever the shapes around it lie."""
    yield from (shape for shape in shapes if shape.is_title)
    others = [shape for shape in shapes if shape.parts and not shape.is_title]
    if frames := [shape.frame for shape in others if shape.frame]:
        lefts, tops, rights, bottoms = zip(*frames, strict=True)
        frame = frame or Frame(min(lefts), min(tops), max(rights), max(bottoms))
    parts = [part for shape in in_order(others) for part in shape.parts]
    yield Shape(parts, frame, size=max((shape.size for shape in others), default=0))


def in_order(shapes: Sequence[Shape]) -> list[Shape]:
    """A file lists them from back to front, which is seldom how they are read."""
    placed = [(shape.frame, shape) for shape in shapes if shape.frame]
    return [*_cut(placed), *(shape for shape in shapes if not shape.frame)]


_Placed = list[tuple[Frame, Shape]]


def _cut(placed: _Placed) -> list[Shape]:
    """Into rows or columns, and those again. A column's heading stays above its own text."""
    rows, columns = _apart(placed, 1), _apart(placed, 0)
    if len(columns) > 1 and not _are_labelled_rows(rows, columns):
        return [shape for column in columns for shape in _cut(column)]
    if len(columns) == 1:
        rows = _with_columns_whole(rows)
    if len(rows) > 1:
        return [shape for row in rows for shape in _cut(row)]
    return [shape for _, shape in sorted(placed, key=lambda one: (one[0].top, one[0].left))]


def _apart(placed: _Placed, axis: int) -> list[_Placed]:
    """Parted by the gaps that run right across, or right down. Frames often overlap a little."""
    groups: list[_Placed] = []
    reach = 0.0
    for one in sorted(placed, key=lambda one: one[0][axis]):
        start, end = one[0][axis], one[0][axis + 2]
        slack = (end - start) / 10
        if not groups or start + slack >= reach:
            groups.append([])
            reach = start
        groups[-1].append(one)
        reach = max(reach, end - slack)
    return groups


def _are_labelled_rows(rows: list[_Placed], columns: list[_Placed]) -> bool:
    """Such as dates down the left, each with its event. Columns of text are alike in width."""
    first, second = (max(f.right - f.left for f, _ in column) for column in columns[:2])
    is_narrow = min(first, second) < 0.7 * max(first, second)
    return len(rows) > 1 and is_narrow and all(len(row) > 1 for row in rows)


def _with_columns_whole(rows: list[_Placed]) -> list[_Placed]:
    joined = rows[:1]
    for row in rows[1:]:
        count = len(_apart(joined[-1], 0))
        if count > 1 and len(_apart(joined[-1] + row, 0)) == count:
            joined[-1] = joined[-1] + row
        else:
            joined.append(row)
    return joined
