"""CSV files and Excel workbooks."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from io import BytesIO, StringIO
from itertools import islice, pairwise, product
from typing import Any

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape

from engine.errors import Unreadable
from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.readers.office import opening, with_properties
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import Grid, GridRow, Spanned, plain_rows
from engine.sources.tables.number_formats import shown
from engine.text.characters import tidy
from engine.text.decoding import decode
from engine.text.sentences import one_line

_DELIMITERS = "\t;|,"  # a comma last, as it also stands in figures
_NAMED_DELIMITER = re.compile(r'"?sep=([^"\n])"?\n')
_MOST_CELLS = 2_000_000
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3}\d+):([A-Z]{1,3}\d+)""")
# As scripts write them. One whose value is the empty text has the type "str".
_NOT_CALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil|hoja|工作表) ?\d*", re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole article


def read_csv(data: bytes) -> Document:
    return csv_document(decode(data))


def csv_document(text: str) -> Document:
    named = _NAMED_DELIMITER.match(text)
    text = text[named.end() :] if named else text
    delimiter = named[1] if named else max(_DELIMITERS, key=lambda one: _fit(text, one))
    *records, last = _records(f"{text}\n\n", delimiter)
    if last:  # the blank line that was added has become part of a cell
        raise Unreadable(
            f"it is not valid CSV; a quotation mark is left open in row {len(records) + 1}"
        )
    _refuse_over(len(records) * max(map(len, records), default=0))
    rows = [_row(record) for record in records]
    # In a row that is longer than the headers, an unquoted 4,120 has shifted the columns.
    names = (row for row in rows if len(row.texts) > 1 and not any(map(is_amount, row.cells)))
    width = max((len(row.cells) for row in names), default=None)
    fitting = [row for row in rows if not (width and any(row.cells[width:]))]
    shifted = [Paragraph(delimiter.join(r.cells)) for r in rows if width and any(r.cells[width:])]
    return from_paragraphs("", [*with_rows(_grids(fitting)), *shifted])


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    is_padded = f'{delimiter} "' in text
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=is_padded)


def _fit(text: str, delimiter: str) -> int:
    """How many records it cuts alike. Title lines mislead `csv.Sniffer`."""
    widths = Counter(len(record) for record in islice(_records(text[:100_000], delimiter), 200))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _row(texts: Sequence[str], indent: float = 0) -> GridRow:
    label = next((text for text in texts if text.strip()), "")
    return GridRow([*map(one_line, texts)], indent=indent + len(label) - len(label.lstrip()))


def _refuse_over(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise Unreadable(f"it has over {_MOST_CELLS:,} cells; split it or save a part of it")


def _grids(rows: list[GridRow]) -> Iterator[Grid]:
    """Tables side by side have an empty column between them, and each its own labels."""
    width = max((len(row.cells) for row in rows), default=0)
    columns = [[c for row in rows for c in row.cells[n : n + 1] if c] for n in range(width)]
    numeric = [2 * sum(map(is_amount, column[:50])) >= len(column[:50]) > 0 for column in columns]
    cuts = [
        n
        for n in range(2, width)
        if columns[n] and not columns[n - 1] and not numeric[n]
        if any(numeric[:n]) and any(numeric[n:])
    ]
    for left, right in pairwise([0, *cuts, width]):
        own = [
            row._replace(cells=row.cells[left:right], indent=row.indent * (not left))
            for row in rows
        ]
        yield Grid(own, plain_rows(own), starts_with_headers=True)


def read_workbook(data: bytes) -> Document:
    # openpyxl warns of each feature that it would not save again.
    with opening(data, ".xlsx"), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
        with closing(book):
            parts = list(_sheets(book))
    return replace(with_properties(from_paragraphs("", with_rows(parts)), data), author="")


def _sheets(book: openpyxl.Workbook) -> Iterator[Part]:
    cells = 0
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        rows = _sheet_rows(sheet, cells)
        cells += sum(len(row.cells) for row in rows)
        if any(row.texts for row in rows):
            name = "" if _UNNAMED.fullmatch(sheet.title) else sheet.title
            yield Paragraph(sheet.title if len(sheets) > 1 else name, level=1)
            yield from (grid._replace(caption=name) for grid in _grids(rows))


def _sheet_rows(sheet: Any, cells_before: int) -> list[GridRow]:
    sheet.reset_dimensions()  # some programs record them wrongly
    rows: list[GridRow] = []
    width = 1
    for record in sheet.iter_rows():
        texts = [tidy(unescape(shown(c.value, c.number_format or "General"))) for c in record]
        filled = [n for n, text in enumerate(texts) if text]
        indent = record[filled[0]].alignment.indent if filled else 0
        rows.append(_row(texts[: filled[-1] + 1] if filled else [], indent))
        width = max(width, len(rows[-1].cells))
        _refuse_over(cells_before + len(rows) * width)
    # openpyxl tells of formulas and merged cells only when it reads the workbook in other ways.
    with sheet._get_source() as source:
        xml = source.read()
    if _NOT_CALCULATED.search(xml):
        raise Unreadable("its formulas have no values yet; open it in Excel and save it")
    return _unmerged(xml, rows, width)


def _unmerged(xml: bytes, rows: list[GridRow], width: int) -> list[GridRow]:
    cells = [[*row.cells, *[""] * (width - len(row.cells))] for row in rows]
    covered = 0
    for corners in _MERGED.findall(xml):
        (top, left), (bottom, right) = (coordinate_to_tuple(one.decode()) for one in corners)
        down, across = range(top - 1, min(bottom, len(rows))), range(left - 1, min(right, width))
        _refuse_over(covered := covered + len(down) * len(across))
        for row, column in product(down, across):
            text = cells[top - 1][left - 1]
            cells[row][column] = Spanned(text) if column >= left else text
    return [row._replace(cells=texts) for row, texts in zip(rows, cells, strict=True)]
