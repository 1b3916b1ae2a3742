"""The same sheets as XLSX, XLS and ODS files."""

from dataclasses import dataclass, field
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter


@dataclass
class Styled:
    """A cell, or one of the runs in a list that is a cell. A look is a key of the tables below."""

    value: object
    look: str = "plain"
    number_format: str = "General"
    shown: str = ""
    """What an ODS file stores beside the value."""


@dataclass
class Sheet:
    rows: list
    name: str = "Sheet1"
    is_hidden: bool = False
    hidden_rows: tuple = ()
    hidden_columns: tuple = ()
    merged: tuple = ()
    """Top, left, bottom and right, from 0."""
    far: dict = field(default_factory=dict)

    def cells(self):
        placed = {(r, c): one for r, row in enumerate(self.rows) for c, one in enumerate(row)}
        return {
            place: one if isinstance(one, Styled | list) else Styled(one)
            for place, one in (placed | self.far).items()
            if one != ""
        }


_XLSX = {"plain": {}, "bold": {"b": True}, "struck": {"strike": True}}
_XLSX |= {"raised": {"vertAlign": "superscript"}, "symbol": {}, "white": {"color": "FFFFFF"}}
_XLS = {"plain": "height 200", "bold": "bold on", "struck": "struck_out on"}
_XLS |= {"raised": "escapement superscript", "symbol": "name Symbol", "white": "colour white"}
_ODS = {"plain": "", "bold": 'fo:font-weight="bold"', "symbol": 'style:font-name="Symbol"'}
_ODS |= {"struck": 'style:text-line-through-style="solid"', "raised": 'style:text-position="super"'}
_ODS |= {"white": 'fo:color="#ffffff"'}


def _saved(book):
    book.save(buffer := BytesIO())
    return buffer.getvalue()


def xlsx(*sheets):
    def named(one):
        return "Symbol" if one.look == "symbol" else "Arial"

    book = openpyxl.Workbook()
    book.remove(book.active)
    for sheet in sheets:
        page = book.create_sheet(sheet.name)
        page.sheet_state = "hidden" if sheet.is_hidden else "visible"
        for (r, c), one in sheet.cells().items():
            cell = page.cell(r + 1, c + 1)
            if isinstance(one, list):
                runs = (TextBlock(InlineFont(named(x), **_XLSX[x.look]), x.value) for x in one)
                cell.value = CellRichText(*runs)
            else:
                cell.value, cell.number_format = one.value, one.number_format
                cell.font = Font(named(one), **_XLSX[one.look])
        for r in sheet.hidden_rows:
            page.row_dimensions[r + 1].hidden = True
        for c in sheet.hidden_columns:
            page.column_dimensions[get_column_letter(c + 1)].hidden = True
        for box in sheet.merged:
            page.merge_cells(None, *(n + 1 for n in box))
    return _saved(book)


def xls(*sheets):
    book = xlwt.Workbook()
    for sheet in sheets:
        page = book.add_sheet(sheet.name, cell_overwrite_ok=True)
        page.visibility = int(sheet.is_hidden)
        for top, left, bottom, right in sheet.merged:
            page.merge(top, bottom, left, right)
        for (r, c), one in sheet.cells().items():
            if isinstance(one, list):
                page.write_rich_text(r, c, [(x.value, xlwt.easyfont(_XLS[x.look])) for x in one])
            else:
                page.write(
                    r, c, one.value, xlwt.easyxf(f"font: {_XLS[one.look]}", one.number_format)
                )
        for r in sheet.hidden_rows:
            page.row(r).hidden = True
        for c in sheet.hidden_columns:
            page.col(c).hidden = True
    return _saved(book)


def ods(*sheets):
    return ods_of("".join(map(_ods_table, sheets)))


def ods_of(tables):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text", "fo")
    )
    styles = "".join(
        f'<style:style style:name="{name}" style:family="{family}">'
        f"<style:text-properties {look}/></style:style>"
        for family in ("table", "table-cell", "text")
        for name, look in (_ODS | {"hidden": 'table:display="false"'}).items()
    )
    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml", f"<office:document {spaces}>{styles}{tables}</office:document>"
        )
    return buffer.getvalue()


def _ods_table(sheet):
    cells, gone = sheet.cells(), ' table:visibility="collapse"'
    height, width = (max(place[side] for place in cells) + 1 for side in (0, 1))
    xml = "".join(
        f"<table:table-column{gone * (c in sheet.hidden_columns)}/>" for c in range(width)
    )
    spans = {
        (top, left): f'table:number-rows-spanned="{bottom - top + 1}" '
        f'table:number-columns-spanned="{right - left + 1}"'
        for top, left, bottom, right in sheet.merged
    }
    for r in range(height):
        row = "".join(_ods_cell(cells.get((r, c), []), spans.get((r, c), "")) for c in range(width))
        xml += f"<table:table-row{gone * (r in sheet.hidden_rows)}>{row}</table:table-row>"
    style = "hidden" if sheet.is_hidden else "plain"
    return f'<table:table table:name="{sheet.name}" table:style-name="{style}">{xml}</table:table>'


def _ods_cell(one, settings):
    if isinstance(one, list):
        text = "".join(f'<text:span text:style-name="{x.look}">{x.value}</text:span>' for x in one)
    else:
        text, settings = one.shown or one.value, f'{settings} table:style-name="{one.look}"'
        if not isinstance(one.value, str):
            settings += f' office:value-type="float" office:value="{one.value}"'
    return f"<table:table-cell {settings}><text:p>{text}</text:p></table:table-cell>"
