"""Excel's workbooks until 2003."""

import struct
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd
from xlrd.compdoc import CompDocError

from engine.errors import Unreadable
from engine.sources.readers.colours import WHITE, from_rgb
from engine.sources.readers.sheet_cells import WHOLE_SHEET, Box, Font, Sheet, inked
from engine.sources.tables.number_formats import built_in, colour_in, shown

_SHIFTS = {1: 1, 2: -1}
_BOLD_WEIGHT = 600
_FORMULA, _CONDITIONAL = 0x6, 0x1B0
_RECOLOURING = (0xE9, 0xB0, 0x872, 0x879)  # a background, a pivot table, a table, a colour scale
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
        fonts = [_font(one, book) for one in book.font_list]
        results = {record[6:14] for record in _records(book, (_FORMULA,), book.base)}
        is_from_script = results == {_NO_RESULT}
        yield from (_sheet(stored, book, fonts, is_from_script) for stored in book.sheets())
    except _CORRUPT as error:
        # A newer workbook with a password is wrapped in this format, under that name.
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("it is encrypted; save it without a password") from error
        raise Unreadable("it is corrupt, or not an Excel file") from error


def _font(stored: Any, book: Any) -> Font:
    is_bold, shift = stored.weight >= _BOLD_WEIGHT, _SHIFTS.get(stored.escapement, 0)
    colour = from_rgb(book.colour_map.get(stored.colour_index))
    return Font(stored.name, is_bold, bool(stored.struck_out), shift, colour)


def _fill(background: Any, book: Any) -> str:
    solid = from_rgb(book.colour_map.get(background.pattern_colour_index))
    return {0: WHITE, 1: solid}.get(background.fill_pattern, "")


def _recoloured(book: Any, sheet: int) -> Iterator[Box]:
    start = book._sh_abs_posn[sheet]
    end = min((one for one in book._sh_abs_posn if one > start), default=None)
    for record in _records(book, (_CONDITIONAL,), start, end):
        top, bottom, left, right = struct.unpack_from("<4H", record, 4)
        yield Box(top, left, bottom, right)
    yield from (WHOLE_SHEET for _ in _records(book, _RECOLOURING, start, end))


def _records(book: Any, kinds: tuple[int, ...], at: int, end: int | None = None) -> Iterator[bytes]:
    """For what xlrd does not tell, such as whether a value is a formula's result."""
    while at + 4 <= (end or book.base + book.stream_len):
        kind, size = struct.unpack_from("<HH", book.mem, at)
        if kind in kinds:
            yield bytes(book.mem[at + 4 : at + 4 + size])
        at += 4 + size


def _sheet(stored: Any, book: Any, fonts: list[Font], is_from_script: bool) -> Sheet:
    sheet = Sheet(stored.name, bool(stored.visibility), comments=len(stored.cell_note_map))
    if sheet.is_hidden:
        return sheet
    sheet.hidden_rows = {n for n, row in stored.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {n for n, c in stored.colinfo_map.items() if c.hidden or not c.width}
    sheet.recoloured = list(_recoloured(book, stored.number))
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
            number_format = number_format or built_in(style.format_key)
            text = shown(_value(cell), number_format, book.datemode)
            changes = stored.rich_text_runlist_map.get((row, column), [])
            starts = pairwise([(0, style.font_index), *changes, (len(text), 0)])
            runs = [(text[start:end], fonts[font]) for (start, font), (end, _) in starts]
            runs = inked(runs, colour_in(number_format, _value(cell)))
            fill = _fill(style.background, book)
            sheet.add(row, column, runs, style.alignment.indent_level, fill)
    return sheet


def _value(cell: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value, "#N/A")
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
