"""Excel's workbooks until 2003."""

import struct
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd
from xlrd.compdoc import CompDocError

from engine.errors import Unreadable
from engine.sources.readers.sheet_cells import Box, Font, Sheet
from engine.sources.tables.number_formats import built_in, shown

_SHIFTS = {1: 1, 2: -1}
_BOLD_WEIGHT = 600
_FORMULA = 6
_NO_RESULT = b"\3\0\0\0\0\0\xff\xff"  # an empty text, which scripts store for every formula
_CORRUPT = (
    *(xlrd.XLRDError, CompDocError, struct.error),
    *(ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError),
)


def xls_sheets(data: bytes) -> Iterator[Sheet]:
    try:
        # It would print its warnings into a command's output.
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=StringIO(),
        )
        fonts = [
            Font(f.name, f.weight >= _BOLD_WEIGHT, bool(f.struck_out), _SHIFTS.get(f.escapement, 0))
            for f in book.font_list
        ]
        is_from_script = set(_formula_results(book)) == {_NO_RESULT}
        yield from (_sheet(stored, book, fonts, is_from_script) for stored in book.sheets())
    except _CORRUPT as error:
        # A newer workbook with a password is wrapped in this format, under that name.
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("it is encrypted; save it without a password") from error
        raise Unreadable("it is corrupt, or not an Excel file") from error


def _formula_results(book: Any) -> Iterator[bytes]:
    """From the file's records, since xlrd gives a formula's result like any other value."""
    at = book.base
    while at + 4 <= book.base + book.stream_len:
        kind, size = struct.unpack_from("<HH", book.mem, at)
        if kind == _FORMULA:
            yield bytes(book.mem[at + 10 : at + 18])
        at += 4 + size


def _sheet(stored: Any, book: Any, fonts: list[Font], is_from_script: bool) -> Sheet:
    sheet = Sheet(stored.name, bool(stored.visibility), comments=len(stored.cell_note_map))
    if sheet.is_hidden:
        return sheet
    sheet.hidden_rows = {n for n, row in stored.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {n for n, c in stored.colinfo_map.items() if c.hidden or not c.width}
    sheet.merged = [
        Box(top, left, below - 1, beyond - 1) for top, below, left, beyond in stored.merged_cells
    ]
    for row in range(stored.nrows):
        for column, cell in enumerate(stored.row(row)):
            if cell.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                continue
            if is_from_script and cell.value == "":
                sheet.uncalculated.append((row, column))
            style = book.xf_list[cell.xf_index]
            number_format = book.format_map[style.format_key].format_str
            text = shown(_value(cell), number_format or built_in(style.format_key), book.datemode)
            changes = stored.rich_text_runlist_map.get((row, column), [])
            starts = pairwise([(0, style.font_index), *changes, (len(text), 0)])
            runs = [(text[start:end], fonts[font]) for (start, font), (end, _) in starts]
            sheet.add(row, column, runs, style.alignment.indent_level)
    return sheet


def _value(cell: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
