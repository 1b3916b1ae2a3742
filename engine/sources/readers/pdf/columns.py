"""Finds the columns of a page, and the order in which they are read."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from engine.language import count_words
from engine.sources.readers.pdf.lines import is_right_to_left, lines_of
from engine.sources.readers.pdf.values import MARKER, Line
from engine.sources.tables.aligned import Chunk
from engine.sources.tables.cells import is_figure

_MOST_GUTTERS = 12  # that are tried
_DEEPEST = 8
_ENDS_WITH_PAGE = re.compile(r"[^\d\s].*[ ,]\d{1,4}$")


class _Split(NamedTuple):
    start: int
    end: int
    x: float


def columns_of(lines: list[Line], depth: int = 0) -> Iterator[list[Line]]:
    splits = sorted(_splits(lines), key=lambda one: one.start - one.end) if depth < _DEEPEST else []
    split = next((one for one in splits if _are_columns(lines[one.start : one.end], one.x)), None)
    if not split:
        if lines:
            yield lines
        return
    own = lines[split.start : split.end]
    sides = [_side(own, split.x, is_left) for is_left in (True, False)]
    if is_right_to_left(" ".join(line.text for line in own)):
        sides.reverse()
    for part in (lines[: split.start], *sides, lines[split.end :]):
        yield from columns_of(part, depth + 1)


def _side(lines: list[Line], x: float, is_left: bool) -> list[Line]:
    tables = [line for line in lines if line.table and (line.left < x) == is_left]
    words = (word for line in lines for word in line.words if (word.left < x) == is_left)
    return sorted([*tables, *lines_of(words)], key=lambda line: line.baseline)


def _splits(lines: list[Line]) -> Iterator[_Split]:
    """Runs of lines that leave a gutter free, just before a place where several have a word."""
    margin = min((line.left for line in lines), default=0)
    starts = Counter(
        round(c.left) for one in lines for c in one.chunks if c.left > margin + 5 * one.size
    )
    zones = _zones(lines)
    middle = (margin + max((line.right for line in lines), default=0)) / 2
    for x in (
        [*(start - 3.0 for start, _ in starts.most_common(_MOST_GUTTERS)), middle] if starts else ()
    ):
        for is_crossed, run in groupby(range(len(lines)), key=lambda n: _crosses(lines[n], x)):
            if not is_crossed:
                first, *others = run
                cuts = [first, *(n for n in others if n in zones), first + len(others) + 1]
                yield from (_trimmed(lines, a, b, x) for a, b in pairwise(cuts) if b - a > 1)


def _zones(lines: list[Line]) -> set[int]:
    """Where columns begin anew, as under a figure or a narrow table: drawn after all above."""
    width = max((one.right for one in lines), default=0) - min((o.left for o in lines), default=0)
    zones = set()
    for n in range(1, len(lines)):
        gap = (lines[n].baseline - lines[n - 1].baseline) / lines[n].size
        above, below = lines[max(n - 3, 0) : n], lines[n : n + 3]
        is_edge = gap > 1.7 and _is_narrow_table(above, width) != _is_narrow_table(below, width)
        if (gap > 5 and _precede(above, below)) or (is_edge and _precede(lines[:n], lines[n:])):
            zones.add(n)
    return zones


def _precede(above: list[Line], below: list[Line]) -> bool:
    last = max((word.drawn for line in above for word in line.words), default=0)
    return last < min((word.drawn for line in below for word in line.words), default=0)


def _is_narrow_table(lines: list[Line], width: float) -> bool:
    is_narrow = 2 * (max(one.right for one in lines) - min(one.left for one in lines)) < width
    rows = sum(len(line.chunks) > 1 or is_figure(line.text.rpartition(" ")[2]) for line in lines)
    return is_narrow and 2 * rows > len(lines) > 2


def _crosses(line: Line, x: float) -> bool:
    return any(chunk.left < x < chunk.right for chunk in line.chunks)


def _trimmed(lines: list[Line], start: int, end: int, x: float) -> _Split:
    """Without the tables and headings of full width that happen to leave the gutter free."""
    steps = {n: lines[n].baseline - lines[n - 1].baseline for n in range(start + 1, end)}
    wide = max(1.3 * median(steps.values()), 1.7 * lines[start].size)
    cuts = [start, *(n for n, step in steps.items() if step > wide), end]
    bands = [lines[a:b] for a, b in pairwise(cuts)]
    while len(bands) > 1 and (
        _is_tabular(bands[0], x) or (start and _is_left(bands[0], x) and len(bands[0]) == 1)
    ):
        start += len(bands.pop(0))
    is_followed = end < len(lines)
    while len(bands) > 1 and (
        _is_tabular(bands[-1], x)
        or (is_followed and _is_left(bands[-1], x) and len(bands[-1]) <= 2)
    ):
        end -= len(bands.pop())
    return _Split(start, end, x)


def _is_left(band: list[Line], x: float) -> bool:
    return all(line.right < x for line in band)


def _is_tabular(band: list[Line], x: float) -> bool:
    rows = (
        len(line.chunks) > 2
        and line.left < x < line.right
        and all(count_words(chunk.text) < 5 for chunk in line.chunks[1:])
        for line in band
    )
    return 2 * sum(rows) > len(band)


def _are_columns(lines: list[Line], x: float) -> bool:
    places = [bisect_left(line.chunks, (x,)) for line in lines]
    pairs = list(zip(lines, places, strict=True))
    left = [line.chunks[at - 1] for line, at in pairs if at]
    right = [_first_words(line.chunks[at:]) for line, at in pairs if at < len(line.chunks)]
    if not left or not right:
        return False
    if len(right) == 1 and 0 < places[-1] < len(lines[-1].chunks):  # only the last line's end
        return False
    flowing = [_flows(left), _flows(right)]
    if not _is_drawn_by_side(lines, x):
        return all(flowing) and not _start_together(lines, x)
    shared = sum(0 < at < len(line.chunks) for line, at in pairs)
    if 2 * sum(is_figure(chunk.text) for chunk in right) > len(right) and 2 * shared > len(right):
        return False
    is_long = min(len(left), len(right)) >= 4
    is_index = 2 * sum(bool(_ENDS_WITH_PAGE.match(line.text)) for line in lines) > len(lines)
    is_wordy = all(median(count_words(chunk.text) for chunk in side) >= 4 for side in (left, right))
    return any(flowing) or (
        is_long and (2 * shared < min(len(left), len(right)) or is_index or is_wordy)
    )


def _first_words(chunks: list[Chunk]) -> Chunk:
    return chunks[1] if len(chunks) > 1 and MARKER.fullmatch(chunks[0].text) else chunks[0]


def _flows(chunks: list[Chunk]) -> bool:
    """Whether full lines run on into the next, as those of prose do."""
    widths = sorted(chunk.right - chunk.left for chunk in chunks)
    full = 0.7 * widths[len(widths) * 3 // 4]
    count = sum(
        upper.right - upper.left >= full
        and count_words(upper.text) >= 4
        and lower.text[:1].isalpha()
        and not lower.text[0].isupper()
        for upper, lower in pairwise(chunks)
    )
    return count >= max(0.25 * len(chunks), 2 if len(chunks) > 3 else 1)


def _is_drawn_by_side(lines: list[Line], x: float) -> bool:
    """Nearly every program draws one column after the other, and a table row by row."""
    words = sorted((word.drawn, word.left < x) for line in lines for word in line.words)
    turns = sum(one[1] != other[1] for one, other in pairwise(words))
    is_left = [line.left < x for line in lines]
    fewer = min(sum(is_left), sum(line.right > x for line in lines))
    return turns <= max(1, fewer // 4)


def _start_together(lines: list[Line], x: float) -> bool:
    """Whether both sides begin anew after each gap, as the long cells of a table do."""
    steps = [lower.baseline - upper.baseline for upper, lower in pairwise(lines)]
    usual = sorted(steps)[len(steps) // 4]
    after_gaps = [line for line, step in zip(lines[1:], steps, strict=True) if step > 1.2 * usual]
    together = [
        line
        for line in after_gaps
        if line.left < x < line.right and not any(chunk.text[:1].islower() for chunk in line.chunks)
    ]
    return len(together) >= max(2, 0.8 * len(after_gaps), len(lines) / 7)
