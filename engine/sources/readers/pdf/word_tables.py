"""Finds tables without rules by the gutters between their columns, whatever their cells hold."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from engine.sources.readers.hyphens import Joiner
from engine.sources.readers.pdf.cells import cell_text, is_above_rule, names_columns
from engine.sources.readers.pdf.lines import line_of
from engine.sources.readers.pdf.values import CAPTION, MARKER, Line, Table, Word
from engine.sources.tables.aligned import Chunk
from engine.sources.tables.cells import are_periods, is_amount
from engine.sources.tables.grid import GridRow, Spanned

_APART = 3.4  # type sizes
_LONGEST_HEADER = 8  # words
_MOST_HEADER_LINES = 4

_Row = list[list[Line]]


class Found(NamedTuple):
    """A table in the lines from `start` up to `end`."""

    start: int
    end: int
    table: Table


def word_tables(lines: Sequence[Line], joiner: Joiner) -> Iterator[Found]:
    start = floor = 0
    while start < len(lines):
        found = _table(lines, floor, start, joiner)
        if found:
            yield found
            floor = found.end
        start = found.end if found else start + 1


def further_rows(lines: Sequence[Line], start: int, earlier: Table, joiner: Joiner) -> Found | None:
    """The lines from `start` that stand in the columns of a table on the page before."""
    before = [Chunk(earlier.left, earlier.left + 1), *earlier.columns]
    end, columns = _extent(lines, start, before)
    is_row = any(len(line.chunks) > 1 for line in lines[start : min(end, start + 4)])
    if not is_row or len(columns) != len(before):
        return None
    rows = [_texts(row, joiner) for row in _rows(lines[start:end], columns)]
    return Found(start, end, Table(rows, earlier.columns, earlier.left, is_by_gutters=True))


def _names(lines: Sequence[Line]) -> list[Chunk]:
    """Where cells are centred in their row, short ones stand half a line below a wrapped one."""
    first, second = lines[0], lines[-1]
    is_between = second.baseline - first.baseline < 0.9 * first.size
    others = (one for one in second.chunks if not any(map(one.overlaps, first.chunks)))
    return sorted([*first.chunks, *(others if is_between else ())])


def _may_head(names: list[Chunk]) -> bool:
    is_short = all(len(name.text.split()) <= _LONGEST_HEADER for name in names)
    is_item = len(names) == 2 and MARKER.fullmatch(names[0].text)
    is_named = all(any(map(str.isalnum, name.text)) for name in names[1:])
    return len(names) > 1 and is_short and is_named and not is_item


def _table(lines: Sequence[Line], floor: int, start: int, joiner: Joiner) -> Found | None:
    names = _names(lines[start : start + 2])
    if not _may_head(names):
        return None
    end, columns = _extent(lines, start, names)
    if end - start < 2:
        return None
    head, *body = _rows(lines[start:end], columns)
    full = [row for row in body if sum(map(bool, row)) > 1]
    is_bold = lines[start].is_bold and not all(line.is_bold for line in lines[start:end])
    has_names = not any(map(str.isdigit, lines[start].text)) and all(all(row) for row in body)
    is_plain = is_bold or (
        has_names and any(is_amount(cell[0].text) for cell in body[0]) if body else False
    )
    if len(full) < (1 if is_plain and len(columns) > 2 else 2) or not all(head[1:]):
        return None
    is_announced = not head[0] or (start > 0 and bool(CAPTION.match(lines[start - 1].text)))
    if not names_columns(
        [cell for cell in head if cell], [c for row in body[:2] for c in row if c], is_announced
    ):
        return None
    rows = [_texts(head, joiner)._replace(is_header=True), *(_texts(row, joiner) for row in body)]
    upper = _spanning(lines[start - 1], lines[start], columns) if start > floor else []
    table = Table(
        [*upper, *rows],
        columns[1:],
        columns[0].left,
        has_guessed_headers=not is_bold,
        is_by_gutters=True,
    )
    return Found(start - len(upper), end, table)


def _spanning(line: Line, head: Line, columns: list[Chunk]) -> list[GridRow]:
    """The line as a row of headers, if each of its names stands over several columns."""
    cells = [""] * len(columns)
    for chunk in line.chunks:
        # Each column reaches across the gutters beside it.
        reaches = zip([columns[0], *columns], [*columns[1:], Chunk(math.inf, 0)], strict=False)
        over = [
            n for n, (a, b) in enumerate(reaches) if n and chunk.overlaps(Chunk(a.right, b.left))
        ]
        if len(over) < 2 or chunk.left < columns[0].right or CAPTION.match(chunk.text):
            return []
        over = (
            [n for n in over if chunk.overlaps(columns[n])]
            if sum(map(chunk.overlaps, columns)) > 1
            else over[-2:]
        )
        middle = (columns[over[0]].left + columns[over[-1]].right) / 2
        if abs(chunk.left + chunk.right - 2 * middle) > 4 * line.size:
            return []
        for n in over:
            cells[n] = chunk.text if n == over[0] else Spanned(chunk.text)
    is_near = head.baseline - line.baseline < 2.2 * head.size and line.size < 1.1 * head.size
    return [GridRow(cells, is_header=True)] if is_near else []


def _extent(lines: Sequence[Line], start: int, columns: list[Chunk]) -> tuple[int, list[Chunk]]:
    """After the last line that leaves every gutter free, and the columns that those lines make."""
    end, kept, widest = start, columns, 0.0
    for index in range(start, len(lines)):
        line = lines[index]
        step = line.baseline - lines[index - 1].baseline if index > start else 0
        wider = _widened(columns, line)
        is_apart = step > _APART * line.size or (index > start + 3 and step > 1.75 * widest)
        if index > start and len(line.chunks) == 1 and CAPTION.match(line.text):
            break
        if not wider and not is_apart and index == end > start and _lies_across(line, columns):
            continue
        if not wider or is_apart or line.size > 1.15 * lines[start].size or index - end > 3:
            break
        columns, widest = wider, max(widest, step)
        is_close = step < min(0.8 * widest, 1.3 * line.size)
        is_rest = index == end and (is_close or (step < 1.5 * line.size and line.text[0].islower()))
        if len(line.chunks) > 1 or line.left > columns[0].right or is_rest:
            end, kept = index + 1, columns
    return end, kept


def _lies_across(line: Line, columns: list[Chunk]) -> bool:
    """Whether it may be the name of a group of rows, or a remark under a row."""
    is_title = CAPTION.match(line.text) or line.text.endswith((".", "。"))
    spanned = sum(map(line.chunks[0].overlaps, columns))
    return len(line.chunks) == 1 and 1 < spanned < len(columns) and not is_title


def _widened(columns: list[Chunk], line: Line) -> list[Chunk]:
    """Empty if the line does not fit them. Only the column of labels may lack a header."""
    columns, used = list(columns), -1
    if line.chunks[0].right < columns[0].left - 2 * line.size and len(line.chunks) > len(columns):
        columns.insert(0, line.chunks[0])
    for chunk in line.chunks:
        wide = Chunk(chunk.left - 0.2 * line.size, chunk.right + 0.2 * line.size)
        places = [n for n, column in enumerate(columns) if column.overlaps(wide)]
        if len(places) != 1 or places[0] == used:
            return []
        used = places[0]
        columns[used] = Chunk(
            min(columns[used].left, chunk.left), max(columns[used].right, chunk.right)
        )
    return columns


def _rows(lines: Sequence[Line], columns: list[Chunk]) -> list[_Row]:
    """With the lines of a wrapped row together."""
    steps = [lower.baseline - upper.baseline for upper, lower in pairwise(lines)]
    # The gap under the headers says nothing of the gaps between rows.
    pitch = max(steps[1:], default=0) if len(steps) < 6 else sorted(steps)[-max(2, len(steps) // 6)]
    placed = [_placed(line, columns) for line in lines]
    has_capitals = any(cells[0] and cells[0][0].text[0].isupper() for cells in placed[1:])
    head_count = _head_count(lines)
    rows = placed[:1]
    for index, (step, cells) in enumerate(zip(steps, placed[1:], strict=True), 1):
        line, pairs = lines[index], list(zip(rows[-1], cells, strict=True))
        stacked = [(upper[-1].text, lower[0].text) for upper, lower in pairs if upper and lower]
        is_barred = any(_lies_across(one, columns) for one in lines[index - 1 : index + 1]) or any(
            is_amount(upper) and is_amount(lower) for upper, lower in stacked
        )
        # A line of figures under the headers is the first row, however close it stands.
        is_barred |= len(rows) == 1 and _has_figures(line)
        is_close = step < min(0.87 * pitch, 1.45 * line.size)
        is_rest = (
            step < 1.6 * line.size and bool(stacked) and _reads_on(cells, stacked, has_capitals)
        )
        if index < head_count or (index != head_count and not is_barred and (is_close or is_rest)):
            rows[-1] = [upper + lower for upper, lower in pairs]
        else:
            rows.append(cells)
    return rows


def _has_figures(line: Line) -> bool:
    amounts = [chunk.text for chunk in line.chunks if is_amount(chunk.text)]
    return len(amounts) > 1 and not are_periods(amounts)


def _head_count(lines: Sequence[Line]) -> int:
    """The number of lines of headers, where bold type or a single rule shows it. Otherwise 0."""
    top = lines[: _MOST_HEADER_LINES + 1]
    bold = len(list(takewhile(lambda line: line.is_bold, top)))
    margin = min(line.left for line in top[:2])
    while bold > 1 and len(top[bold - 1].chunks) == 1 and top[bold - 1].left <= margin + 1:
        bold -= 1  # the name of the first group
    ruled = [n for n, line in enumerate(lines[:-1], 1) if is_above_rule(line)]
    is_under_head = len(ruled) == 1 and ruled[0] < min(len(top), len(lines) - 1)
    return ruled[0] if is_under_head else bold * (bold < len(top))


def _reads_on(cells: _Row, stacked: list[tuple[str, str]], has_capitals: bool) -> bool:
    """`stacked` has the line's cells with those above. A new row has a label, or is full."""
    is_lower = all(lower[0].islower() or lower[0] == "(" for _, lower in stacked)
    if not cells[0]:
        return is_lower or not all(cells[1:]) or len(cells) == 2
    return is_lower and has_capitals


def _placed(line: Line, columns: list[Chunk]) -> _Row:
    if _lies_across(line, columns):
        return [[line], *([] for _ in columns[1:])]
    lefts = [column.left - 0.1 for column in columns]
    cells: list[list[Word]] = [[] for _ in columns]
    for word in (word for word in line.words if not word.is_leader):
        cells[max(bisect_right(lefts, word.left) - 1, 0)].append(word)
    return [[line_of(words)] if words else [] for words in cells]


def _texts(row: _Row, joiner: Joiner) -> GridRow:
    return GridRow([cell_text(cell, joiner) for cell in row])
