"""CSV files, and workbooks of Excel and LibreOffice."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import StringIO
from itertools import islice

from xlrd import cellname

from engine.errors import Unreadable
from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.readers.dates import date_in
from engine.sources.readers.office import OLD_CONTAINER, Package, counted, opening, with_properties
from engine.sources.readers.office_runs import in_one_line
from engine.sources.readers.sheet_cells import Sheet, refuse_over, shown_rows
from engine.sources.readers.sheets_ods import ods_sheets
from engine.sources.readers.sheets_xls import xls_sheets
from engine.sources.readers.sheets_xlsx import xlsx_sheets
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import GridRow
from engine.sources.tables.layout import grids_on
from engine.text.characters import tidy
from engine.text.decoding import decode

_DELIMITERS = "\t;|,"  # a comma last, as it also stands in figures
_NAMED_DELIMITER = re.compile(r'"?sep=([^"\n])"?\n')
_COMMENT = re.compile(r"(?:#+|//) ?(?=[^\s,;|])")
_UNNAMED = re.compile(r"(?:sheet|tabelle|feuil(?:le)?|hoja|工作表) ?\d*", re.IGNORECASE)
_MOST_NAMED = 5  # cells in a notice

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
    refuse_over(len(records) * max(map(len, records), default=0))
    rows = [_row(record) for record in _with_whole_comments(records, delimiter)]
    # In a row that is longer than the headers, an unquoted 4,120 has shifted the columns.
    names = (row for row in rows if len(row.texts) > 1 and not any(map(is_amount, row.cells)))
    width = max((len(row.cells) for row in names), default=None)
    beyond = slice(width, width + 1) if width else slice(0)
    fitting = [row for row in rows if not any(row.cells[beyond])]
    shifted = [Paragraph(delimiter.join(row.cells)) for row in rows if any(row.cells[beyond])]
    return from_paragraphs("", [*with_rows(grids_on(fitting)), *shifted])


def _with_whole_comments(records: list[list[str]], delimiter: str) -> list[list[str]]:
    """A line that starts with "#" above the table is prose, unless it holds the headers."""
    count = next((n for n, r in enumerate(records) if any(r) and not _COMMENT.match(r[0])), 0)
    if count and _is_header(records[count - 1], records[count]):
        count -= 1
    lines = (delimiter.join(filter(None, record)) for record in records[:count])
    return [*([_COMMENT.sub("", line, 1)] for line in lines), *records[count:]]


def _is_header(comment: list[str], below: list[str]) -> bool:
    """Such as "#id,name" or "# of ships,port"."""
    if len(comment) != len(below) or not all(comment):
        return False
    is_prose = ": " in comment[0] or any(cell.startswith(" ") for cell in comment)
    is_named = len(comment) > 2 or " " not in comment[0]
    return any(map(is_amount, below)) or (is_named and not is_prose)


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    is_padded = f'{delimiter} "' in text
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=is_padded)


def _fit(text: str, delimiter: str) -> int:
    """How many records it cuts alike. Title lines mislead `csv.Sniffer`."""
    widths = Counter(len(record) for record in islice(_records(text[:100_000], delimiter), 200))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _row(texts: Sequence[str]) -> GridRow:
    label = next((text for text in texts if text.strip()), "")
    return GridRow([*map(in_one_line, texts)], indent=len(label) - len(label.lstrip()))


def read_workbook(data: bytes) -> Document:
    """By its content, as a workbook often has the ending of another format."""
    if data.startswith(OLD_CONTAINER):
        return _document(xls_sheets(data))
    if not data.startswith(b"PK") and b"\0" not in data[:1000]:
        raise Unreadable(
            "it is corrupt, or not an Excel file; if it is text, end its name in .csv or .html"
        )
    with opening(data, ".xlsx"):
        package = Package(data)
        if "mimetype" not in package:
            return replace(with_properties(_document(xlsx_sheets(package)), data), author="")
        document = _document(ods_sheets(package))
        if "meta.xml" not in package:
            return document
        about = package.tree("meta.xml")
        title, saved = (about.findtext(f"*/{{*}}{name}") or "" for name in ("title", "date"))
        return replace(document, title=in_one_line(title), published=date_in(saved))


def _document(sheets: Iterable[Sheet]) -> Document:
    shown: list[tuple[str, list[GridRow], list[str]]] = []
    notices: list[str] = []
    cells = characters = 0
    for sheet in sheets:
        sheet.name = in_one_line(tidy(sheet.name))
        sheet.drop_blended()
        rows = [] if sheet.is_hidden else shown_rows(sheet)
        cells += max(sheet.cells, sum(len(row.cells) for row in rows))
        refuse_over(cells, characters := characters + sheet.characters)
        notices += _notices(sheet)
        if not sheet.is_hidden:
            shown.append((sheet.name, rows, sheet.boxes))
    parts = (part for one in shown for part in _parts(*one, is_alone=len(shown) == 1))
    return replace(from_paragraphs("", with_rows(parts)), notices=tuple(notices))


def _parts(name: str, rows: list[GridRow], boxes: list[str], is_alone: bool) -> Iterator[Part]:
    texts = [text for box in boxes if (text := in_one_line(tidy(box)))]
    if rows or texts:
        caption = "" if _UNNAMED.fullmatch(name) else name
        yield Paragraph(caption if is_alone else name, level=1)
        yield from (grid._replace(caption=caption) for grid in grids_on(rows))
        yield from map(Paragraph, texts)


def _notices(sheet: Sheet) -> Iterator[str]:
    name = f"sheet “{sheet.name}”"
    if sheet.is_hidden:
        yield f"the hidden {name} was left out"
        return
    columns = {column for row in sheet.texts.values() for column in row}
    left_out = {
        "hidden row": len(sheet.hidden_rows & sheet.texts.keys()),
        "hidden column": len(sheet.hidden_columns & columns),
        "comment": sheet.comments,
        "chart": sheet.charts,
    }
    if things := ", ".join(counted(n, thing) for thing, n in left_out.items() if n):
        yield f"{things} left out of {name}"
    if cells := list(sheet.blended):
        yield f"text in the colour of its background was left out of {name} ({_named(cells)})"
    if cells := sheet.uncalculated:
        yield (
            f"formulas have no values in {name} ({_named(cells)}); "
            "open it in Excel or LibreOffice and save it"
        )


def _named(cells: list[tuple[int, int]]) -> str:
    names = [cellname(*cell) for cell in cells[:_MOST_NAMED]]
    return ", ".join(names + ["…"] * (len(cells) > _MOST_NAMED))
