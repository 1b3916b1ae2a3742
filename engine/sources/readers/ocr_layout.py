"""Makes tables, headings and paragraphs of the lines that were recognised on a page."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from engine.sources.document import Paragraph
from engine.sources.readers.hyphens import UNSPACED, Joiner
from engine.sources.readers.ocr_columns import Box, columns_of, rows_of, without_line_numbers
from engine.sources.tables.aligned import Chunk, Line, aligned_tables
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.grid import Grid, GridRow, plain_rows
from engine.text.characters import tidy

_ITEM = re.compile(r"[•●○■▪◦]|[-–*·] |\(?(?:\d{1,2}|[a-z])[.)] |[(（]\w{1,2}[)）]|\d{1,2}、")
_ENDS_SENTENCE = re.compile(r"[.!?:;。！？：；][\"”)）]?(?:\^\d+)?$")
_HEADING = re.compile(r"(?![a-z])(?=.*[^\W\d]{2}).{2,100}(?<![.,:;。，：；])(?<!\d\.\d\d)")
_HEADING_SIZES = (1.7, 1.35, 1.15)  # times the body's, for levels 1 to 3. Bold alone is level 4.
_BOLD = 1.3  # times the width of the body's strokes
_CELL_GAP = 1.2  # line heights


class _Row(NamedTuple):
    """The boxes that stand level in a column."""

    line: Line
    level: int
    """That of the heading that its type would suit, or 0."""


class _Page(NamedTuple):
    """What most of its text is like."""

    size: float
    stroke: float
    joiner: Joiner


def paragraphs_of(boxes: Sequence[Box]) -> list[Paragraph]:
    if not boxes:
        return []
    boxes = [box._replace(text=tidy(box.text)) for box in without_line_numbers(boxes)]
    columns = list(columns_of(boxes))
    weighted = [box for box in boxes for _ in box.text]
    page = _Page(
        median(box.size for box in weighted),
        median(box.stroke for box in weighted),
        Joiner("\n".join(box.text for column in columns for box in column)),
    )
    parts: list[Part] = []
    for column in columns:
        first, *rest = _parts([_row(one, page) for one in rows_of(column)], page)
        last = parts[-1] if parts else None
        if isinstance(last, Paragraph) and isinstance(first, Paragraph) and _goes_on(last, first):
            first = last._replace(text=page.joiner.joined(last.text, first.text))
            parts.pop()
        parts += [first, *rest]
    return list(with_rows(parts))


def _goes_on(last: Paragraph, first: Paragraph) -> bool:
    """From the foot of one column to the top of the next."""
    is_unfinished = not (last.level or first.level or _ENDS_SENTENCE.search(last.text))
    return is_unfinished and (first.text[0].islower() or len(last.text) > 80 or _is_cut(last.text))


def _is_cut(text: str) -> bool:
    return bool(UNSPACED.match(text[-1])) and "，" in text


def _row(boxes: list[Box], page: _Page) -> _Row:
    chunks = [Chunk(box.left, box.right, box.text) for box in boxes]
    line = Line(chunks, median(box.middle for box in boxes), median(box.height for box in boxes))
    main = max(boxes, key=lambda box: box.width)
    is_bold = main.stroke > _BOLD * page.stroke and main.size > 0.9 * page.size
    levels = (n for n, size in enumerate(_HEADING_SIZES, 1) if main.size > size * page.size)
    return _Row(line, next(levels, 4 * is_bold))


def _parts(rows: list[_Row], page: _Page) -> Iterator[Part]:
    start = 0
    for table in aligned_tables([row.line for row in rows]):
        yield from _outside_figures(rows[start : table.start], page)
        cells = [GridRow(table.headers, is_header=True)] * bool(table.headers) + table.rows
        yield Grid(cells, plain_rows(cells))
        start = table.end
    yield from _outside_figures(rows[start:], page)


def _outside_figures(rows: list[_Row], page: _Page) -> Iterator[Part]:
    """Prose, and the tables of words in it."""
    start = index = 0
    while index < len(rows):
        cells, count = _table_of_words(rows[index:], page)
        if len(cells) > 1 or (cells and _has_cells(rows[index].line, 3 * _CELL_GAP)):
            yield from _prose(rows[start:index], page)
            grid = [GridRow(one, not n and bool(rows[index].level)) for n, one in enumerate(cells)]
            yield Grid(grid, plain_rows(grid))
            start = index = index + count
        else:
            index += 1
    yield from _prose(rows[start:], page)


def _has_cells(line: Line, gap: float = _CELL_GAP) -> bool:
    """A list's mark may stand apart from its text too."""
    mark = line.chunks[0].text
    chunks = line.chunks[bool(_ITEM.fullmatch(mark) or _ITEM.fullmatch(f"{mark} ")) :]
    return any(b.left - a.right > gap * line.height for a, b in pairwise(chunks))


def _table_of_words(rows: list[_Row], page: _Page) -> tuple[list[list[str]], int]:
    """The cells of the table that these rows start with, and how many of the rows it takes."""
    head = rows[0].line
    if not _has_cells(head):
        return [], 0
    table = [[chunk.text for chunk in head.chunks]]
    for count, (upper, lower) in enumerate(pairwise(row.line for row in rows), 1):
        places = [[n for n, c in enumerate(head.chunks) if c.overlaps(x)] for x in lower.chunks]
        texts = {at[0]: x.text for at, x in zip(places, lower.chunks, strict=True) if len(at) == 1}
        step = (lower.top - upper.top) / upper.height
        is_wrapped = step < 1.3 and (0 not in texts or texts[0][0].islower())
        if len(texts) < len(places) or step > 4 or (len(texts) < 2 and not is_wrapped):
            return table, count
        if not is_wrapped:
            table.append([""] * len(head.chunks))
        table[-1] = [page.joiner.joined(old, texts.get(n, "")) for n, old in enumerate(table[-1])]
    return table, len(rows)


def _prose(rows: list[_Row], page: _Page) -> Iterator[Paragraph]:
    if not rows:
        return
    edge = max(row.line.chunks[-1].right for row in rows)
    text, first = rows[0].line.text, rows[0]
    for upper, lower in pairwise(rows):
        if _is_one_paragraph(upper, lower, edge):
            text = page.joiner.joined(text, lower.line.text)
        else:
            yield _paragraph(text, first.level and upper.level)
            text, first = lower.line.text, lower
    yield _paragraph(text, first.level and rows[-1].level)


def _paragraph(text: str, level: int) -> Paragraph:
    level = level if _HEADING.fullmatch(text) else 0
    return Paragraph(text, level, in_list=not level and bool(_ITEM.match(text)))


def _is_one_paragraph(upper: _Row, lower: _Row, edge: float) -> bool:
    above, below = upper.line, lower.line
    step = (below.top - above.top) / min(above.height, below.height)
    is_ended = _ENDS_SENTENCE.search(above.text)
    if _ITEM.match(below.text) and (is_ended or not below.text[0].isdigit()):
        return False
    if below.text[0].islower() and not is_ended:
        return step < 3  # a typescript is double-spaced
    # A line is full if the next one's first word would not have fitted on it.
    first = below.chunks[0]
    word = 1 if UNSPACED.match(first.text) else len(first.text.split()[0])
    room = edge - above.chunks[-1].right - (first.right - first.left) * word / len(first.text)
    is_full = room < 1.5 * above.height and above.chunks[-1].right - first.left > 8 * above.height
    is_indented = first.left > above.chunks[0].left + above.height / 2
    if is_ended:
        return is_full and step < 1.5 and not is_indented and not lower.level
    return is_full and step < 3 and upper.level == lower.level
