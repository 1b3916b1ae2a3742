"""The rows of a Word table, and which of them are headers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from engine.sources.readers.office_runs import in_one_line
from engine.sources.readers.word_body import (
    WordBlock,
    WordCell,
    WordParagraph,
    WordRow,
    WordTable,
    paragraphs_in,
)
from engine.sources.readers.word_runs import Piece, Spelling
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import GridRow, Spanned, plain_rows
from engine.sources.tables.headers import is_form

_NO_FILL = ("", "auto", "ffffff")
_SAMPLE = 6  # rows


def without_layout(blocks: Iterable[WordBlock]) -> Iterator[WordBlock]:
    """A table that only frames text, or sets it side by side, gives way to what it holds."""
    for block in blocks:
        if isinstance(block, WordTable) and _is_layout(block):
            cells = (cell for row in block.rows for cell in row.cells)
            held = list(without_layout(inner for cell in cells for inner in cell.blocks))
            is_framed = sum(bool(one.words) for one in paragraphs_in(held)) > 1
            for one in held:
                yield one if isinstance(one, WordTable) else replace(one, is_framed=is_framed)
        else:
            yield block


def _is_layout(table: WordTable) -> bool:
    if all(len(row.cells) < 2 for row in table.rows):
        return True
    return len(table.rows) == 1 and any(
        sum(bool(one.words) for one in paragraphs_in(cell.blocks)) > 1
        for cell in table.rows[0].cells
    )


def grid_rows(
    table: WordTable, spell: Spelling, is_apart: Callable[[WordTable], bool] = lambda _: False
) -> Iterator[GridRow]:
    """A table within a cell is part of the cell's text, unless the caller reads it apart."""
    above: list[str] = []
    is_top, is_below_headers = True, False
    for place, row in enumerate(table.rows):
        cells: list[str] = []
        for cell in row.cells:
            text = _text(cell, spell, is_apart)
            if cell.joins_above and not text and len(cells) < len(above):
                text = str(above[len(cells)])
            if cell.joins_left and not text and cells:
                text = Spanned(cells[-1])
            cells += [text, *[Spanned(text)] * (cell.span - 1)]
        read = GridRow(cells, row.repeats, _indent(row))
        if is_top and len(read.texts) > 1:
            is_top = False
            read = read._replace(is_header=row.repeats or _stands_out(table, place, read))
        elif is_below_headers and not any(map(is_amount, cells)) and len(read.texts) > 1:
            read = read._replace(is_header=row.repeats or _is_bolder(table, place))
        is_below_headers = read.is_header
        yield read
        above = cells


def _text(cell: WordCell, spell: Spelling, is_apart: Callable[[WordTable], bool]) -> str:
    lines = []
    for block in cell.blocks:
        if isinstance(block, WordParagraph):
            lines.append(block.text(spell))
        elif not is_apart(block):
            rows = plain_rows(list(grid_rows(block, spell)))
            lines.append("; ".join(row.text.replace(" | ", ", ") for row in rows))
    return in_one_line("\n".join(lines))


def _indent(row: WordRow) -> int:
    first = next(paragraphs_in(row.cells[0].blocks if row.cells else []), WordParagraph([]))
    label = "".join(one.text for one in first.inlines if isinstance(one, Piece))
    return first.indent + len(label) - len(label.lstrip())


def _stands_out(table: WordTable, place: int, read: GridRow) -> bool:
    row, below = table.rows[place], table.rows[place + 1 : place + _SAMPLE]
    is_bold = _is_bolder(table, place)
    fills = [[cell.fill.lower() for cell in one.cells] for one in (row, *below)]
    is_filled = fills[0][-1] not in _NO_FILL and fills[0] not in fills[1:]
    if any(map(is_amount, read.cells)):  # such as the sizes 10, 20 and 30
        return is_bold and len(read.texts) > 2
    return is_bold or is_filled or (table.styles_headers and not is_form(read))


def _is_bolder(table: WordTable, place: int) -> bool:
    row, *below = table.rows[place : place + _SAMPLE]
    return _is_bold(row.cells) and not all(_is_bold(other.cells) for other in below)


def _is_bold(cells: list[WordCell]) -> bool:
    paragraphs = (one for cell in cells for one in paragraphs_in(cell.blocks) if one.pieces)
    return {one.is_bold for one in paragraphs} == {True}


def has_labels(table: WordTable) -> bool:
    """Whether every other column is in bold, as in a list of one thing's properties."""
    is_bold = _is_bold([cell for row in table.rows for cell in row.cells[:1]])
    return is_bold and all(_is_bold([cell]) for cell in table.rows[0].cells[2:3])
