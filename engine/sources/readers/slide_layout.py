"""What a slide reads like, whichever program made it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.sources.document import Paragraph
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.grid import Grid

_NOTES = "Speaker notes"
_LONGEST_TITLE = 100  # characters, of a text box that stands in for one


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
    parts = [part for shape in _in_order(others) for part in shape.parts]
    yield Shape(parts, frame, size=max((shape.size for shape in others), default=0))


def slide_paragraphs(page: int, shapes: Sequence[Shape], notes: Sequence[Part]) -> list[Paragraph]:
    ordered = _in_order([shape for shape in shapes if shape.parts])
    title = next((shape for shape in ordered if shape.is_title), None) or _stand_in(ordered)
    name = " ".join(p.text for p in title.parts if isinstance(p, Paragraph)) if title else ""
    parts: list[Part] = [Paragraph(name, level=1)]  # an empty one ends the slide before
    parts += [part for shape in ordered if shape is not title for part in shape.parts]
    if notes:
        parts += [Paragraph(_NOTES, level=2), *notes]
    return [paragraph._replace(page=page) for paragraph in with_rows(parts)]


def unread_notices(unread: Mapping[int, set[str]]) -> tuple[str, ...]:
    """From the kinds of thing that each slide has and that were not read."""
    notices = []
    for thing in sorted(set().union(*unread.values())):
        pages = [str(page) for page, things in unread.items() if thing in things]
        where = f"slide{'s' * (len(pages) > 1)} {', '.join(pages)}"
        notices.append(f"the {thing} on {where} was not read")
    return tuple(notices)


def _stand_in(ordered: Sequence[Shape]) -> Shape | None:
    """Many slides have their title in an ordinary text box, near the top and in larger type."""
    for shape in ordered[:3] if len(ordered) > 1 else ():
        first = shape.parts[0]
        if len(shape.parts) > 1 or isinstance(first, Grid) or len(first.text) > _LONGEST_TITLE:
            return None
        is_largest = all(shape.size > other.size for other in ordered if other is not shape)
        if (is_largest or shape.size >= 24) and any(map(str.isalpha, first.text)):
            return shape
    return None


def _in_order(shapes: Sequence[Shape]) -> list[Shape]:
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
