"""Tells a table's title, headers and groups from its cells, whatever format they came in."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from engine.evidence.tables.rows import marked_caption, row_lead, row_line
from engine.sources.document import Paragraph
from engine.sources.marks import footnote, with_footnotes
from engine.sources.tables.cells import (
    CLOSES_FIGURE,
    NO_VALUE,
    OPENS_FIGURE,
    UNITS,
    are_periods,
    is_amount,
    is_figure,
    is_period,
)
from engine.sources.tables.grid_rows import GridRow as GridRow
from engine.sources.tables.grid_rows import Spanned as Spanned
from engine.sources.tables.grid_rows import is_own
from engine.sources.tables.headers import header_count, is_units, title_count

_LONGEST_HEADER = 150  # characters
_LONGEST_CAPTION = 400
_TOTAL = re.compile(r"(?:sub-?)?totals?\b|.*[合总小]计$", re.IGNORECASE)
_BARE_TOTAL = re.compile(r"totals?:?|[合总]计", re.IGNORECASE)
_ITEMISED = re.compile(
    r"\b(?:expenses|costs|revenues?|sales|assets|liabilities)\W*$", re.IGNORECASE
)
_RESULT = re.compile(
    r"(?:net|operating|gross) \(?(?:income|profit|loss|earnings|margin)|EBIT|net assets"
    r"|(?:income|profit|loss|earnings)\b.* (?:before|from operations|for the)\b",
    re.IGNORECASE,
)


class Grid(NamedTuple):
    rows: Sequence[GridRow]
    plain: Sequence[Paragraph] = ()
    """How it reads if it turns out to have no headers."""
    caption: str = ""
    starts_with_headers: bool = False
    """Whether that is the custom of its format, even where no figures show it."""


def table_paragraphs(grid: Grid, caption: str, note: str = "") -> list[Paragraph]:
    """In the stored form. Empty where no headers can be told."""
    stacked = list(_stacked(_filled(grid.rows), grid.starts_with_headers))
    parts = [_part(rows, grid.starts_with_headers) for rows in stacked]
    if not any(part.body for part in parts):
        return []
    paragraphs: list[Paragraph] = []
    above = [caption, grid.caption]
    for part, rows in zip(parts, stacked, strict=True):
        if not part.body:
            paragraphs += plain_rows(rows)
            continue
        own = " ".join(filter(None, [*above, *part.titles, *part.notes]))
        stated = UNITS.search(own) or any(map(UNITS.search, part.headers))
        whole = own if stated else f"{own} {note}".strip()
        paragraphs += [Paragraph(title, page=part.body[0].page) for title in part.titles]
        paragraphs += _rows(part, whole[-_LONGEST_CAPTION:])
        above_body = rows[: len(rows) - len(part.body)]
        paragraphs += [Paragraph(footnote(row.note)) for row in above_body if row.note]
        # What has no title of its own is a further section of the table above.
        if part is parts[0] and not any(later.titles for later in parts[1:]):
            above = [own]
    return paragraphs


def plain_rows(rows: Sequence[GridRow]) -> list[Paragraph]:
    return [
        Paragraph(" | ".join(_noted(row.texts, row)), in_list=True, page=row.page)
        for row in rows
        if row.texts
    ]


def _noted(cells: Sequence[str], row: GridRow) -> Sequence[str]:
    """A note stands after the last column, so that each value stays a figure."""
    return [*cells, with_footnotes(footnote(row.note))] if row.note else cells


class _Part(NamedTuple):
    titles: list[str]
    headers: list[str]
    body: list[GridRow]
    notes: list[str]


def _filled(rows: Sequence[GridRow]) -> list[GridRow]:
    """All of one width, without empty columns on the left."""
    used = [row for row in rows if row.texts]
    first = min((next(i for i, c in enumerate(row.cells) if c) for row in used), default=0)
    width = max((len(row.cells) for row in used), default=0)
    return [row._replace(cells=[*row.cells, *[""] * width][first:width]) for row in rows]


def _stacked(rows: list[GridRow], is_sheet: bool) -> Iterator[list[GridRow]]:
    """Cuts where new headers start, or the rows below them would be read under the old ones."""
    start, last_data = 0, -1
    for index, row in enumerate(rows):
        if len(row.texts) < 2:
            continue
        has_amounts = any(map(is_amount, row.cells[1:]))
        if (
            last_data >= start
            and not has_amounts
            and _starts_anew(rows, last_data, index, is_sheet)
        ):
            between = range(last_data + 1, index)
            cut = next((i for i in between if not rows[i].texts), last_data + 1)
            yield rows[start:cut]
            start = cut
        elif has_amounts and not row.is_header:
            last_data = index
    yield rows[start:]


def _starts_anew(rows: list[GridRow], last_data: int, index: int, is_sheet: bool) -> bool:
    row, before = rows[index], rows[last_data]
    below = next((one for one in rows[index + 1 : index + 6] if any(map(is_amount, one.cells))), 0)
    is_apart = any(not one.texts for one in rows[max(last_data + 1, index - 5) : index])
    replaced = [new for old, new in zip(before.cells, row.cells, strict=True) if is_amount(old)]
    is_dated = all(map(is_period, row.texts[1:])) and (is_apart or not row.cells[0])
    is_distinct = len(set(replaced)) == len(replaced) and not any(map(NO_VALUE.fullmatch, replaced))
    is_named = any(replaced) and (is_dated or (is_apart and is_sheet and is_distinct))
    is_in_figures = are_periods(row.texts) and not any(map(is_period, before.cells[1:]))
    return bool(below) and (row.is_header or is_named or is_in_figures)


def _part(rows: list[GridRow], starts_with_headers: bool) -> _Part:
    top = title_count(rows)
    titles = [" ".join(row.texts) for row in rows[:top] if row.texts]
    data = next((n for n in range(top, len(rows)) if any(map(is_amount, rows[n].cells[1:]))), top)
    rows = [row for row in rows[top:data] if row.texts] + rows[data:]
    count = header_count(rows, starts_with_headers)
    heads = [row for row in rows[:count] if not is_units(row)]
    titles += [row.texts[0] for row in rows[:count] if is_units(row)]
    # A survey's columns are headed by whole questions.
    is_sure = starts_with_headers and heads and len(heads[0].texts) > 2
    longest = _LONGEST_CAPTION if is_sure else _LONGEST_HEADER
    if not heads or any(len(cell) > longest for row in heads for cell in row.cells):
        return _Part([], [], [], [])
    body = [_with_whole_figures(row) for row in rows[count:]]
    columns = _columns(heads, body)
    headers = _headers([[_cell(row, column) for column in columns] for row in heads])
    body = [_narrowed(row, columns) for row in body]
    ending = takewhile(lambda row: not any(row.cells[1:]), reversed(body))
    notes = [row.cells[0] for row in ending if UNITS.search(row.cells[0])]
    is_table = any(headers[1:]) and any(any(row.cells[1:]) for row in body)
    return _Part(titles, headers, body if is_table else [], notes)


def _with_whole_figures(row: GridRow) -> GridRow:
    """Filings set "$", ")" and "%" in cells of their own, to line the digits up."""
    cells = list(row.cells)
    used = [i for i, cell in enumerate(cells) if cell and not isinstance(cell, Spanned)]
    last = 0
    for index in used:
        before, cell = cells[last], cells[index]
        if last and OPENS_FIGURE.fullmatch(before) and is_figure(cell):
            cells[last:index], cells[index] = [""] * (index - last), before + cell
        elif last and CLOSES_FIGURE.fullmatch(cell) and is_figure(before):
            cells[last], cells[index] = before + cell, ""
            continue
        last = index
    return row._replace(cells=cells)


def _columns(heads: list[GridRow], body: list[GridRow]) -> list[list[int]]:
    """Neighbours are one column where they share a header and no row fills both."""
    columns: list[list[int]] = []
    taken: set[int] = set()
    for index in range(len(heads[0].cells)):
        filled = {n for n, row in enumerate(body) if is_own(row.cells[index])}
        is_named = any(is_own(row.cells[index]) for row in heads)
        is_shifted = (
            len(columns) > 1
            and not any(row.cells[index - 1] for row in heads)
            and any(isinstance(row.cells[index], Spanned) and len(row.texts) > 1 for row in body)
        )
        if columns and not filled & taken and (not is_named or is_shifted):
            columns[-1].append(index)
            taken |= filled
        else:
            columns.append([index])
            taken = filled
    return columns


def _cell(row: GridRow, column: list[int]) -> str:
    cells = [row.cells[index] for index in column]
    return next(filter(is_own, cells), cells[0])


def _narrowed(row: GridRow, columns: list[list[int]]) -> GridRow:
    label, *values = (_cell(row, column) for column in columns)
    values = ["" if isinstance(value, Spanned) and value == label else value for value in values]
    steps = next((step for step, index in enumerate(columns[0]) if row.cells[index]), 0)
    is_banner = bool(label) and isinstance(row.cells[-1], Spanned) and len(row.texts) == 1
    is_header = row.is_header or is_banner
    return row._replace(cells=[label, *values], is_header=is_header, indent=row.indent + steps)


def _headers(heads: list[list[str]]) -> list[str]:
    *uppers, names = heads
    for upper in reversed(uppers):
        # Without merged cells, "Year ended" stands over only the first of its years.
        for index in range(2, 0 if any(isinstance(c, Spanned) for c in upper) else len(upper)):
            if not upper[index] and needs_qualifier(names[index], names):
                upper[index] = upper[index - 1]
        names = [under(up, name) for up, name in zip(upper, names, strict=True)]
    return names


def needs_qualifier(name: str, names: Sequence[str]) -> bool:
    return bool(name) and (is_period(name) or names.count(name) > 1)


def under(upper: str, name: str) -> str:
    return name if f"{name} ".startswith(f"{upper} ") else f"{upper} {name}".strip()


def _rows(part: _Part, caption: str) -> Iterator[Paragraph]:
    yield Paragraph(row_line(part.headers), is_frame=True, page=part.body[0].page)
    groups = list(_groups(part.body))
    caption = marked_caption(caption, (cell for row in part.body for cell in row.cells[1:]))
    leads = {group: row_lead(caption, part.headers, group) for group in set(groups)}
    for row, group in zip(part.body, groups, strict=True):
        if any(row.cells[1:]):
            yield Paragraph(row_line(_noted(row.cells, row)), lead=leads[group], page=row.page)
        elif row.cells[0] in leads and row.cells[0] and not row.note:
            yield Paragraph(row_line(row.cells), is_frame=True, page=row.page)
        elif row.cells[0]:
            yield Paragraph(" ".join(_noted(row.cells[:1], row)), page=row.page)


def _groups(body: list[GridRow]) -> Iterator[str]:
    """Each row's."""
    head: GridRow | None = None
    first: GridRow | None = None
    for index, row in enumerate(body):
        label = row.cells[0]
        if not any(row.cells[1:]):
            if label or first:
                head, first = (row if _names_group(body, index) else None), None
            yield ""
            continue
        first = first or row
        if head and not _belongs(row, head, first):
            head = None
        yield head.cells[0] if head else ""
        if _TOTAL.match(label) or not label:
            head = None


def _names_group(body: list[GridRow], index: int) -> bool:
    """A row may also lack values because they are unknown."""
    row, label = body[index], body[index].cells[0]
    if not 0 < len(label) <= _LONGEST_HEADER:
        return False
    below = list(
        takewhile(lambda one: any(one.cells[1:]) or not one.texts, body[index + 1 : index + 40])
    )
    is_indented = bool(below) and below[0].indent > row.indent
    totals = [one for one in below if _TOTAL.match(one.cells[0])]
    # Among plain records, the "Total" at the end is that of them all.
    is_record = index > 0 and all(any(one.cells[1:]) for one in body[: min(index, 40)])
    is_summed = any(not (is_record and _BARE_TOTAL.fullmatch(one.cells[0])) for one in totals)
    is_sectioned = not any(body[0].cells[1:]) and sum(not any(r.cells[1:]) for r in body[:40]) > 1
    return label.endswith((":", "：")) or row.is_header or is_indented or is_summed or is_sectioned


def _belongs(row: GridRow, head: GridRow, first: GridRow) -> bool:
    label, group = row.cells[0], head.cells[0]
    if not label or row.indent > head.indent:
        return True
    if _TOTAL.match(label):  # but "Total assets" is not that of "Current assets"
        named = group.rstrip(":：s ").lower() in label.lower()
        return named or row is first or label.rstrip(":").lower() in ("total", "subtotal", "合计")
    return first.indent <= head.indent and not (_ITEMISED.search(group) and _RESULT.match(label))
