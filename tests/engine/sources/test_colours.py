"""Text in the colour of its background is left out, and text that may show is kept."""

import struct
from io import BytesIO

import openpyxl
import pytest
import xlwt
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Color, Font, GradientFill, PatternFill
from openpyxl.worksheet.table import Table, TableStyleInfo

from engine.sources.readers import read_document
from tests.workbooks import Sheet, Styled, ods, ods_of, xls, xlsx

WHITE = '<p style="color:#fff">Word</p>'
LINK = '<link rel="stylesheet" href="site.css">'
UNSEEN = [
    WHITE,
    '<font color="FFFFFF"><b>Word</b></font>',
    '<p style="color: RGB(254, 254, 254)">Word</p>',
    "<style>p{color:#222} .x{color:white} body{background:#fff}</style><p class=x>Word</p>",
    '<div style="background:navy"><p style="color:navy">Word</p></div>',
    '<p style="background-color:black">Word</p>',
    '<table bgcolor="#123456"><tr><td style="color:#123456">Word</table>',
    f'<div style="background:#000"><div style="background:white">{WHITE}</div></div>',
    f'{LINK}<p style="color:#fff;background:#fff">Word</p>',
    f'<p style="position:absolute;left:-9999px">Skip</p>{WHITE}',
    f"<style>@media print{{p{{background:#000}}}}</style>{WHITE}",
]
SEEN = [
    f'<div style="background:#003366">{WHITE}</div>',
    f'<table><tr bgcolor="navy"><td>{WHITE}</table>',
    f'<table><col style="background:navy"><tr><td>{WHITE}</table>',
    f'<div style="background:url(sea.jpg);background-color:#fff">{WHITE}</div>',
    f'<div style="background-image:linear-gradient(red,blue)">{WHITE}</div>',
    f'<table background="sea.jpg"><tr><td>{WHITE}</table>',
    f'<div style="background:rgba(0,0,0,.5)">{WHITE}</div>',
    f"<style>:root{{background:#111}}</style>{WHITE}",
    f"<style>:root{{--a:#111}} body{{background:var(--a)}}</style>{WHITE}",
    f"<style>:root{{color-scheme:dark}}</style>{WHITE}",
    f"<style>@media (min-width:20em){{p{{background:#000}}}}</style>{WHITE}",
    f"<style>@media screen, print{{p{{background:#000}}}}</style>{WHITE}",
    f"<style>div{{background:#000; p{{margin:0}}}}</style><div>{WHITE}</div>",
    f"<style>div::before{{content:'';position:absolute;inset:0;background:red}}</style><div>{WHITE}",
    '<style media="(max-width:1px)">p{color:#fff}</style><p>Word</p>',
    '<img src="sea.jpg"><p style="position:absolute;top:0;color:#fff">Word</p>',
    '<img src="sea.jpg"><p style="margin-top:-40px;color:#fff">Word</p>',
    f'<div><div><img src="sea.jpg" style="position:absolute;z-index:-1"></div>{WHITE}</div>',
    '<p style="color:#fff;text-shadow:0 0 2px #000">Word</p>',
    '<p style="color:#fff"><span style="color:#333">Word</span></p>',
    '<p style="color:#fff">See <a href="a.html">Word</a> here</p>',
    f'<html style="color-scheme:dark">{WHITE}',
    '<div bgcolor="black">Word</div>',
    '<p style="color:#ccc">Word</p>',
    LINK + WHITE,
    f"<style>@import url(site.css);</style>{WHITE}",
    f'<script src="styles.js"></script>{WHITE}',
]


def page_text(body):
    return read_document("a.html", f"<!doctype html><p>Fair.</p>{body}".encode()).text


@pytest.mark.parametrize("body", UNSEEN)
def test_a_pages_text_in_the_colour_of_its_background_is_left_out(body):
    assert page_text(body) == "Fair."


@pytest.mark.parametrize("body", SEEN)
def test_a_pages_text_that_may_show_is_kept(body):
    assert "Word" in page_text(body)


def test_white_digits_do_not_change_a_figure():
    assert page_text('<p>Pay $45<span style="color:#fff">00</span> now.').endswith("$45 now.")


@pytest.mark.parametrize(("name", "write"), [("a.xlsx", xlsx), ("a.xls", xls), ("a.ods", ods)])
def test_a_sheets_white_text_is_left_out_and_named(name, write):
    noted = [Styled("Alder"), Styled(" is closed", "white")]
    rows = [["Port", "Fee", Styled("Cost", "white")], [noted, 120, Styled(77, "white")]]
    document = read_document(name, write(Sheet(rows, "Fees")))
    assert document.text.endswith("| Port | Fee |\n| Alder | 120 |")
    assert document.notices == (
        "text in the colour of its background was left out of sheet “Fees” (C1, A2, C2)",
    )


def saved(book):
    book.save(buffer := BytesIO())
    return buffer.getvalue()


def sheet_text(change, colour="FFFFFF"):
    book = openpyxl.Workbook()
    for row in (["Port", "Word"], ["Alder", 120]):
        book.active.append(row)
    book.active["B1"].font = Font(color=colour)
    change(book.active)
    return read_document("a.xlsx", saved(book)).text


def cell_with(**settings):
    return lambda sheet: [setattr(sheet["B1"], *one) for one in settings.items()]


def condition_on(cells):
    rule = CellIsRule("notEqual", ["0"], fill=PatternFill(bgColor="000080"))
    return lambda sheet: sheet.conditional_formatting.add(cells, rule)


@pytest.mark.parametrize(
    "change",
    [
        cell_with(fill=PatternFill("solid", "000080")),
        cell_with(fill=PatternFill("solid", Color(theme=0, tint=-0.5))),
        cell_with(fill=PatternFill("darkGrid", "000080")),
        cell_with(fill=GradientFill(stop=("000000", "000080"))),
        cell_with(number_format="[Red]@"),
        condition_on("D4 A1:B2"),
        lambda sheet: sheet.add_table(
            Table(displayName="T", ref="A1:B2", tableStyleInfo=TableStyleInfo("TableStyleMedium2"))
        ),
    ],
)
def test_a_sheets_white_text_that_may_show_is_kept(change):
    assert "Word" in sheet_text(change)


@pytest.mark.parametrize(
    ("colour", "change"),
    [
        (Color(theme=0), cell_with()),
        (Color(indexed=9), cell_with(fill=PatternFill("solid", Color(theme=0)))),
        (Color(theme=4, tint=0.4), cell_with(fill=PatternFill("solid", Color(theme=4, tint=0.4)))),
        ("FFFFFF", condition_on("A2:B2")),
    ],
)
def test_a_sheets_colours_are_known_however_they_are_named(colour, change):
    assert "Word" not in sheet_text(change, colour)


@pytest.mark.parametrize("look", ["pattern: pattern solid, fore_colour dark_blue", "condition"])
def test_an_old_workbooks_white_text_that_may_show_is_kept(look, monkeypatch):
    sheet = (book := xlwt.Workbook()).add_sheet("Fees")
    sheet.write(0, 0, "Word", xlwt.easyxf(f"font: colour white; {look * (':' in look)}"))
    if look == "condition":  # xlwt writes none, so its record goes before the sheet's last
        record = struct.pack("<13H", 0x1B0, 22, 1, 0, 0, 5, 0, 5, 1, 0, 5, 0, 5)
        whole = sheet.get_biff_data()
        monkeypatch.setattr(sheet, "get_biff_data", lambda: whole[:-4] + record + whole[-4:])
    assert "Word" in read_document("a.xls", saved(book)).text


def test_an_open_spreadsheets_white_text_under_a_condition_is_kept():
    table = """<table:table><table:table-row><table:table-cell table:style-name="white">
        <text:p>Word</text:p></table:table-cell></table:table-row>
        <table:conditional-format table:target-range-address="'Q 1.5'.A1:'Q 1.5'.B4"/>
        </table:table>"""
    assert read_document("a.ods", ods_of(table)).text == "Word"


def test_equal_cells_of_an_open_spreadsheet_each_have_their_columns_colour():
    table = """<table:table><table:table-column table:default-cell-style-name="white"/>
        <table:table-column/><table:table-row><table:table-cell table:number-columns-repeated="2">
        <text:p>Word</text:p></table:table-cell></table:table-row></table:table>"""
    assert read_document("a.ods", ods_of(table)).text == "Word"


@pytest.mark.parametrize(("name", "write"), [("a.xlsx", xlsx), ("a.xls", xls)])
def test_a_number_format_hides_only_the_values_that_it_makes_white(name, write):
    rows = [[Styled(value, number_format="0;[White]0")] for value in (12, -34)]
    assert read_document(name, write(Sheet(rows))).text == "12"
