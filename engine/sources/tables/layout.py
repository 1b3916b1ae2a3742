"""Finds the tables on a sheet, which may stand side by side, below each other, or anywhere."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from engine.sources.document import TERM_LEVEL, Paragraph
from engine.sources.tables.cells import NO_VALUE, is_amount
from engine.sources.tables.grid import Grid, plain_rows
from engine.sources.tables.grid_rows import GridRow, is_own

_DEEPEST = 4  # cuts within cuts
_SAMPLE = 50  # rows
_MOST_SIDES = 50
_MOST_STRAY_CELLS = 2
_LONGEST_TITLE = 100  # characters


def grids_on(rows: Sequence[GridRow]) -> Iterator[Grid]:
    width = max((len(row.cells) for row in rows), default=0)
    even = [row._replace(cells=[*row.cells, *[""] * (width - len(row.cells))]) for row in rows]
    for table in _tables(even, _DEEPEST):
        aligned = _aligned(table)
        yield Grid(aligned, _plain(aligned), starts_with_headers=True)


def _plain(rows: list[GridRow]) -> list[Paragraph]:
    """A single column is a list, which stands under its header."""
    plain = plain_rows(rows)
    if len(plain) < 3 or _records(rows) or is_amount(plain[0].text) or not _is_title(plain[0].text):
        return plain
    return [Paragraph(plain[0].text, TERM_LEVEL), *plain[1:], Paragraph("", TERM_LEVEL)]


def _tables(rows: list[GridRow], depth: int) -> Iterator[list[GridRow]]:
    for stack in _stacks(rows):
        sides = _sides(stack) if depth else [stack]
        for side in sides:
            yield from _tables(side, depth - 1) if len(sides) > 1 else [side]


def _used(rows: Sequence[GridRow]) -> set[int]:
    return {n for row in rows for n, cell in enumerate(row.cells) if cell}


def _records(rows: Sequence[GridRow]) -> list[GridRow]:
    """Without titles, notes and empty rows."""
    return [row for row in rows if len(row.texts) > 1]


def _bands(rows: list[GridRow]) -> Iterator[list[GridRow]]:
    """Runs of filled or of empty rows. A table may also start at the corner of another."""
    start, edge = 0, 0
    for n, row in enumerate(rows):
        used = _used([row])
        is_at_corner = len(row.texts) > 1 and 0 < edge <= min(used) and n - start > 1
        if n and (is_at_corner or bool(used) != any(rows[n - 1].cells)):
            yield rows[start:n]
            start, edge = n, 0
        edge = max([edge, *used])
    if rows:
        yield rows[start:]


def _stacks(rows: list[GridRow]) -> Iterator[list[GridRow]]:
    """Cuts at empty rows, but not at those that only space out one table."""
    stack: list[GridRow] = []
    columns: set[int] = set()
    end = 0  # of the stack's last band with records
    for band in _bands(rows):
        records = _records(band)
        is_stray = any(band[0].cells) and min(_used(band)) > max(columns, default=0) + 1
        between = stack[max(end, len(stack) - _SAMPLE) :]
        is_new = len(records) > 1 and _is_new(between + band, stack[:_SAMPLE], columns)
        if columns and (is_stray or is_new):
            # A title parted from its table by an empty row still belongs to it.
            titles = [n for n in range(end, len(stack)) if _is_title("".join(stack[n].texts))]
            cut = titles[-1] if titles and len(band[0].texts) > 1 else len(stack)
            yield stack[:cut]
            stack, columns, end = stack[cut:], set(), 0
        stack += band
        if records:
            columns |= _used(records)
            end = len(stack)
    if any(any(row.cells) for row in stack):
        yield stack


def _is_title(text: str) -> bool:
    return 0 < len(text) < _LONGEST_TITLE and not text.endswith((".", "。"))


def _is_new(rows: list[GridRow], earlier: list[GridRow], columns: set[int]) -> bool:
    """Whether these rows have headers of their own, and do not carry on the `earlier` table."""
    records, old = _records(rows), _records(earlier)
    if len(old) < 2 or any(is_amount(c) or NO_VALUE.fullmatch(c) for c in records[0].cells):
        return False
    first, own = records[0], _used(records)
    before = rows[: rows.index(first)]
    # Where a table has groups, its first rows are in one too.
    has_groups = any(len(row.texts) == 1 for row in earlier[earlier.index(old[0]) :][:2])
    is_titled = any(_is_title("".join(row.texts)) for row in before) and not has_groups
    is_metadata = (
        len(columns) == 2 < len(own) and min(own) == min(columns) and len(old) < _SAMPLE / 2
    )
    if is_metadata and not (old[0].is_header or is_titled):
        return False
    if own == columns and _has_figures(records):
        return False  # its grid cuts it, and lends it the title above
    if first.is_header or first.cells == old[0].cells:
        return not records[-1].is_header
    is_named = _used(records[:2]) == own and len(set(first.texts)) == len(first.texts)
    is_unlike = not own <= columns or _has_figures(records) != _has_figures(old)
    is_narrower = own != columns and (len(before) > 1 or _has_figures(records))
    return is_named and (is_unlike or is_narrower or (is_titled and not old[0].is_header))


def _sides(rows: list[GridRow]) -> list[list[GridRow]]:
    """Cuts at empty columns, but not at those that only space out one table."""
    # A title merged across the page does not join the tables below it.
    own = {n for row in rows for n, cell in enumerate(row.cells) if is_own(cell)}
    used = sorted(own | _used(_records(rows)))
    runs = [
        [n for _, n in run] for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0])
    ]
    cuts, start = [0], 0
    for place, (left, right) in enumerate(pairwise(runs[:_MOST_SIDES]), 1):
        before = _columns(rows, runs[start][0], left[-1] + 1)
        if _stands_alone(before, _columns(rows, right[0], right[-1] + 1), right[0] - left[-1] - 1):
            cuts.append(right[0])
            start = place
    return [_columns(rows, *ends) for ends in pairwise([*cuts, len(rows[0].cells)])]


def _columns(rows: list[GridRow], start: int, end: int) -> list[GridRow]:
    return [
        row._replace(cells=row.cells[start:end], indent=row.indent * (not any(row.cells[:start])))
        for row in rows
    ]


def _stands_alone(left: list[GridRow], right: list[GridRow], gap: int) -> bool:
    lefts, rights = ([n for n, row in enumerate(s) if len(row.texts) > 1] for s in (left, right))
    if not lefts:  # titles, or labels whose values stand further right
        return False
    if len(rights) < 2:
        filled = sum(len(row.texts) for row in right)
        return gap > 1 and filled <= _MOST_STRAY_CELLS and not _is_column(right, lefts)
    head, *body = (right[n] for n in rights[:_SAMPLE])
    if any(map(is_amount, head.cells)):
        return False
    has_labels = 2 * sum(is_amount(row.cells[0]) for row in body) < len(body)
    # Words to the right of figures are remarks on them.
    is_remark = _has_figures(left) and not _has_figures(right)
    starts_lower = _has_figures(left[: rights[0]]) and _has_figures(body)
    ends_lower = not any(left[rights[-1]].cells)
    repeats_labels = head.cells[0] == left[lefts[0]].cells[0] != ""
    return starts_lower or ends_lower or repeats_labels or (has_labels and not is_remark)


def _has_figures(rows: Sequence[GridRow]) -> bool:
    return any(is_amount(cell) for row in _records(rows[:_SAMPLE]) for cell in row.cells)


def _is_column(right: list[GridRow], lefts: list[int]) -> bool:
    """Whether it has a header beside the table's, and a value below."""
    return bool(right[lefts[0]].texts) and sum(bool(row.texts) for row in right) > 1


def _aligned(rows: list[GridRow]) -> list[GridRow]:
    """A title in A1 above a table that starts in C3 would give it an empty column of labels."""
    numbers = [n for n, row in enumerate(rows) if len(row.texts) > 1]
    if not numbers:
        return rows
    left = min(_used(rows[numbers[0] : numbers[-1] + 1]))
    return [
        row._replace(
            cells=[*row.texts, *[""] * (len(row.cells) - left - 1)]
            if any(row.cells[:left])
            else row.cells[left:]
        )
        for row in rows
    ]
