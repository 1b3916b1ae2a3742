"""Finds tables that only their alignment shows, in a text file or on a PDF's page.

A figure under the wrong header is worse than no table, so whatever does not line up stays text.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from engine.sources.tables.cells import (
    CLOSES_FIGURE,
    NO_VALUE,
    OPENS_FIGURE,
    UNITS,
    YEAR,
    are_periods,
    is_amount,
    is_figure,
)
from engine.sources.tables.grid import GridRow, needs_qualifier, under

_MOST_LABELS = 4  # lines without figures between two rows
_MOST_HEADER_LINES = 4
_PROSE = 7  # words
_APART = 2.2  # line heights
_SPAN_OF_TIME = re.compile(
    r"\b(?:end(?:ed|ing)|as (?:of|at)|years?|quarters?|fiscal)\b|[A-Z][a-z]+ \d\d?,$|截至", re.I
)
_UNFINISHED = re.compile(r"(?:\b(?:and|or|of|to|in|on|for|from|by|the|with|due)|[,&/-])$|\([^)]*$")


class Chunk(NamedTuple):
    """Words with no wide gap between them."""

    left: float
    right: float
    text: str = ""

    def overlaps(self, other: "Chunk") -> bool:
        return self.left < other.right and other.left < self.right


class Line(NamedTuple):
    chunks: Sequence[Chunk]
    top: float
    """It grows down the page."""
    height: float = 1

    @property
    def text(self) -> str:
        return " ".join(chunk.text for chunk in self.chunks).strip()


class Aligned(NamedTuple):
    """A table in the lines from `start` up to `end`."""

    start: int
    end: int
    columns: list[Chunk]
    """Those after the labels."""
    headers: list[str]
    """Empty if it has none, and may carry on a table from the page before."""
    rows: list[GridRow]


def aligned_tables(lines: Sequence[Line], may_be_ragged: bool = False) -> Iterator[Aligned]:
    lines = [line._replace(chunks=_whole_figures(line.chunks)) for line in lines]
    lines = [_labelled(line, lines[max(n - 3, 0) : n]) for n, line in enumerate(lines)]
    floor = index = 0
    while index < len(lines):
        if not _is_data(lines[index]):
            index += 1
            continue
        end = _end(lines, index)
        table = _table(lines, floor, index, end)
        if may_be_ragged and not (table and table.headers):
            table = _by_count(lines, floor, index, end)
        if table:
            yield table
        floor = index = table.end if table else end


def carried_on(table: Aligned, earlier: list[Chunk], slack: float) -> list[GridRow]:
    """The rows of a table without headers in the `earlier` columns of another, if they fit."""
    places = [
        [n for n, old in enumerate(earlier, 1) if _is_flush(column, old, slack)]
        for column in table.columns
    ]
    own = {found[0]: n for n, found in enumerate(places, 1) if len(found) == 1} | {0: 0}
    if len(own) <= len(places):
        return []
    width = range(len(earlier) + 1)
    return [
        row._replace(cells=[row.cells[own[n]] if n in own else "" for n in width])
        for row in table.rows
    ]


def _is_flush(one: Chunk, other: Chunk, slack: float) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right)) <= slack or left >= 0 >= right


def _whole_figures(chunks: Sequence[Chunk]) -> list[Chunk]:
    """A "$" stands at its column's left edge, far from its figure."""
    whole: list[Chunk] = []
    for chunk in chunks:
        if whole and OPENS_FIGURE.fullmatch(whole[-1].text) and is_figure(chunk.text):
            whole[-1] = chunk._replace(text=whole[-1].text + chunk.text)
        elif whole and CLOSES_FIGURE.fullmatch(chunk.text) and is_amount(whole[-1].text):
            whole[-1] = whole[-1]._replace(text=whole[-1].text + chunk.text)
        else:
            whole.append(chunk)
    return whole


def _labelled(line: Line, above: Sequence[Line]) -> Line:
    """With an empty label if it starts with a figure far to the right, as a subtotal may."""
    first, margin = line.chunks[0], min(one.chunks[0].left for one in [line, *above])
    if not is_amount(first.text) or first.left < margin + 8 * line.height:
        return line
    is_page_number = len(line.chunks) == 1 and _is_apart(above[-1], line)
    return line if is_page_number else line._replace(chunks=[Chunk(margin, margin), *line.chunks])


def _is_data(line: Line) -> bool:
    return any(is_amount(one.text) or NO_VALUE.fullmatch(one.text) for one in line.chunks[1:])


def _is_apart(upper: Line, lower: Line, heights: float = _APART) -> bool:
    return lower.top - upper.top > heights * max(upper.height, lower.height)


def _end(lines: Sequence[Line], first: int) -> int:
    """After the last row of figures."""
    last, edge = first, lines[first].chunks[1].left
    for index in range(first + 1, len(lines)):
        line, (label, *values) = lines[index], lines[index].chunks
        if index - last > _MOST_LABELS + 1 or _is_apart(lines[index - 1], line, 2 * _APART):
            break
        if _is_data(line):
            last, edge = index, min([edge, *(value.left for value in values)])
        elif values and label.right < edge:
            is_apart = index > last + 1 or _is_apart(lines[index - 1], line, 1.9)
            is_prose = any(len(value.text.split()) >= _PROSE for value in values)
            if is_apart or is_prose or are_periods([value.text for value in values]):
                break
            last = index  # a row of words
        elif label.left >= edge:
            if not label.text[0].islower():
                break
        elif label.right > lines[last].chunks[-1].left or _is_caption(label.text):
            break
    return last + 1


def _is_caption(text: str) -> bool:
    return bool(re.match(r"table \d|.*\w{3}[.。]$", text, re.I) or UNITS.search(text))


def _table(lines: Sequence[Line], floor: int, first: int, end: int) -> Aligned | None:
    columns = _columns(lines[first:end])
    start = first
    while start > max(floor, first - _MOST_LABELS) and _is_label(lines[start - 1], columns):
        start -= 1
    if start > floor:
        labels_end = max(line.chunks[0].right for line in lines[start:end])
        columns = _with_empty(columns, lines[start - 1], labels_end)
    top, headers = _headers(lines, floor, start, columns)
    if not headers:  # then only what is plainly a row's is taken
        top = first
        while (
            top > start and not _is_apart(lines[top - 1], lines[top]) and _leads(lines, top, first)
        ):
            top -= 1
        start = top
    while end < len(lines) and _finishes(lines[end - 1], lines[end], columns):
        end += 1
    placed = [_placed(line, columns) for line in lines[start:end]]
    if not all(placed) or (headers and not all(headers[1:])):
        return None
    rows = _rows(lines[start:end], placed)
    return None if _is_doubtful(headers, rows) else Aligned(top, end, columns, headers, rows)


def _leads(lines: Sequence[Line], top: int, first: int) -> bool:
    """Whether the line before `top` is a group's name or the start of a label, and no title."""
    return top == first or lines[top].text[:1].islower() or lines[top - 1].text.endswith(":")


def _by_count(lines: Sequence[Line], floor: int, first: int, end: int) -> Aligned | None:
    """Columns that do not line up can still be told apart if no cell is empty."""
    cells = [[chunk.text for chunk in line.chunks] for line in lines[first:end]]
    names = [chunk.text for chunk in lines[first - 1].chunks] if first > floor else []
    width = len(cells[0])
    headers = ["", *names] if all(map(YEAR.search, names)) and len(names) < width else names
    is_full = all(len(row) == len(headers) and all(map(is_figure, row[1:])) for row in cells)
    are_names = len(names) > 1 and not any(is_amount(n) or len(n.split()) > 4 for n in names)
    if not is_full or not are_names or len(cells) < 2:
        return None
    return Aligned(first - 1, end, [], headers, [GridRow(row) for row in cells])


def _columns(body: Sequence[Line]) -> list[Chunk]:
    columns: list[Chunk] = []
    for chunk in sorted(chunk for line in body for chunk in line.chunks[1:]):
        if columns and chunk.overlaps(columns[-1]):
            columns[-1] = Chunk(columns[-1].left, max(columns[-1].right, chunk.right))
        else:
            columns.append(Chunk(chunk.left, chunk.right))
    return columns


def _with_empty(columns: list[Chunk], header: Line, labels_end: float) -> list[Chunk]:
    """Only its header shows a column that has no values on this page."""
    if any(sum(map(column.overlaps, header.chunks)) != 1 for column in columns):
        return columns
    names = (chunk for chunk in header.chunks if chunk.left > labels_end)
    return sorted([*columns, *(name for name in names if not any(map(name.overlaps, columns)))])


def _is_label(line: Line, columns: list[Chunk]) -> bool:
    label, *values = line.chunks
    is_left = label.left < columns[0].left - 4 * line.height
    is_short = label.right < max(columns[0].right, columns[-1].left)
    return not values and is_left and is_short and not label.text.endswith((".", "。"))


def _finishes(last: Line, line: Line, columns: list[Chunk]) -> bool:
    """Whether it is the rest of the last row's label."""
    is_rest = _is_wrapped(last.chunks[0].text, line.text) or not _is_apart(last, line, 0.8)
    return is_rest and _is_label(line, columns) and not _is_apart(last, line, 1.3)


def _is_wrapped(upper: str, lower: str) -> bool:
    goes_on = lower[:1].islower() and not upper[:1].islower() and not lower.endswith(":")
    return not upper.endswith((":", "：")) and (goes_on or bool(_UNFINISHED.search(upper)))


def _placed(line: Line, columns: list[Chunk]) -> list[str]:
    """Its cells. Empty if one of them fits no single column."""
    cells = [""] * (len(columns) + 1)
    for chunk in line.chunks:
        places = [n for n, column in enumerate(columns, 1) if chunk.overlaps(column)]
        if chunk is line.chunks[0] and chunk.left < columns[0].left:
            places = [0]
        if len(places) != 1 or cells[places[0]]:
            return []
        cells[places[0]] = chunk.text
    return cells


def _rows(lines: Sequence[Line], placed: list[list[str]]) -> list[GridRow]:
    """With the lines of a wrapped row joined, whichever of them its figures are on."""
    steps = [lower.top - upper.top for upper, lower in pairwise(lines)]
    pitches = [b.top - a.top for a, b in pairwise(lines) if _is_data(a) and _is_data(b)]
    pitch = min(pitches) if pitches else max(steps, default=0)
    rows = [GridRow(placed[0], indent=lines[0].chunks[0].left)]
    for step, line, cells in zip(steps, lines[1:], placed[1:], strict=True):
        above = rows[-1].cells
        if _are_one_row(above, cells, is_close=step < min(0.85 * pitch, 1.25 * line.height)):
            joined = [f"{up} {low}".strip() for up, low in zip(above, cells, strict=True)]
            rows[-1] = rows[-1]._replace(cells=joined)
        else:
            rows.append(GridRow(cells, indent=line.chunks[0].left))
    return rows


def _are_one_row(upper: Sequence[str], lower: Sequence[str], is_close: bool) -> bool:
    has_figures = any(map(is_figure, upper[1:]))
    if has_figures and (any(map(is_figure, lower[1:])) or lower[0].endswith((":", "："))):
        return False
    is_rest = is_close or not lower[0] or _is_wrapped(upper[0], lower[0])
    return is_rest and not upper[0].endswith((":", "："))


def _is_doubtful(headers: list[str], rows: list[GridRow]) -> bool:
    """Whether it may be formulas, prose beside a table, or two tables side by side."""
    valued = [row.cells for row in rows if any(row.cells[1:])]
    columns = [[cell for cell in column if cell] for column in zip(*valued, strict=True)]
    is_prose = any(
        median(len(cell.split()) for cell in column) >= _PROSE
        and 3 * sum(cell[0].islower() or ". " in cell for cell in column) >= len(column)
        for column in columns
        if column
    )
    numeric = [any(map(is_figure, column)) for column in columns[1:]]
    repeats = len(set(headers)) < len(headers) and (True, False) in pairwise(numeric)
    counted = sum(any(is_figure(c) and re.search(r"\d", c) for c in cells[1:]) for cells in valued)
    is_slight = bool(headers) and counted < 2 and not any(map(YEAR.search, headers))
    is_formula = any(" = " in f" {cells[0]} " for cells in valued[:3])
    return is_prose or repeats or is_slight or is_formula or not valued


def _headers(
    lines: Sequence[Line], floor: int, start: int, columns: list[Chunk]
) -> tuple[int, list[str]]:
    """The first line of those above `start`, and their names for the labels and each column."""
    names, top = [""] * (len(columns) + 1), start
    while top > max(floor, start - _MOST_HEADER_LINES):
        line = lines[top - 1]
        # Headers may stand well above their rows, but so does a page's running header.
        is_plain = not any(names) and (len(line.chunks) > 2 or are_periods(line.text.split()))
        if _is_apart(line, lines[top], _APART * (2 if is_plain else 1)):
            break
        upper = _header_cells(line, columns, names)
        if not upper:
            break
        names, top = [under(*pair) for pair in zip(upper, names, strict=True)], top - 1
        columns = [_with_header(column, line, columns) for column in columns]
    return top, names if any(names[1:]) else []


def _with_header(column: Chunk, line: Line, columns: list[Chunk]) -> Chunk:
    """A name for several columns is centred over their headers, which may be wider than they."""
    own = [c for c in line.chunks if c.overlaps(column) and sum(map(c.overlaps, columns)) == 1]
    return Chunk(min(c.left for c in [column, *own]), max(c.right for c in [column, *own]))


def _header_cells(line: Line, columns: list[Chunk], below: list[str]) -> list[str]:
    chunks, label = list(line.chunks), ""
    is_taken = len(chunks) > len(columns) or any(map(columns[0].overlaps, chunks[1:]))
    if (
        chunks[0].left < columns[0].left
        and (is_taken or chunks[0].right < columns[0].left - 4 * line.height)
        and not (len(chunks) == len(columns) and are_periods([chunk.text for chunk in chunks]))
    ):
        label = chunks.pop(0).text
    if len(line.chunks) == 1 and chunks and len(line.text) > 5 and UNITS.search(line.text):
        return [] if any(below[1:]) else [line.text] + [""] * len(columns)
    is_row = any(is_amount(word) and len(word) > 4 for c in chunks for word in c.text.split()[1:])
    if not chunks or is_row or any(len(chunk.text.split()) > _PROSE for chunk in chunks):
        return []
    if len(line.chunks) == 1 and _is_title(chunks[0], columns, below):
        return []
    places = [[n for n, c in enumerate(columns) if chunk.overlaps(c)] for chunk in chunks]
    if len(chunks) == len(columns) and all(set(at) <= {n} for n, at in enumerate(places)):
        return [label, *(chunk.text for chunk in chunks)]
    places = _spread(chunks, places, below[1:])
    texts = {n: chunk.text for chunk, at in zip(chunks, places, strict=True) for n in at}
    is_merged = not any(below[1:]) and len(texts) > len(chunks)
    if not all(places) or len(texts) < sum(map(len, places)) or is_merged:
        return []
    return [label, *(texts.get(n, "") for n in range(len(columns)))]


def _is_title(chunk: Chunk, columns: list[Chunk], below: list[str]) -> bool:
    """A title in the middle of the page may stand over a column too."""
    is_dated_twice = YEAR.search(chunk.text) and any(map(YEAR.search, below))
    is_left = chunk.left + chunk.right < 2 * columns[0].left and chunk.right < columns[0].right - 1
    is_long = len(chunk.text.split()) > 4 and not _SPAN_OF_TIME.search(chunk.text)
    return bool(is_dated_twice or is_left or is_long or _is_caption(chunk.text))


def _spread(chunks: list[Chunk], places: list[list[int]], below: list[str]) -> list[list[int]]:
    """Puts "Three months" and "Nine months" each over its own run of 2025, 2024, 2025, 2024."""
    runs: list[list[int]] = []
    for n, name in enumerate(below):
        if needs_qualifier(name, below):
            if not runs or name in (below[m] for m in runs[-1]):
                runs.append([])
            runs[-1].append(n)
    qualified = {n for run in runs for n in run}
    over = [i for i, at in enumerate(places) if not at or qualified & set(at)]
    if len(over) != len(runs):
        return places
    spread = list(places)
    for i, run in zip(over, runs, strict=True):
        is_for_one = len(runs) == len(places[i]) == 1 and not _SPAN_OF_TIME.search(chunks[i].text)
        if not is_for_one and qualified & set(places[i]) <= set(run):
            spread[i] = sorted({*run, *places[i]})
    return spread
