"""A sheet reads as it is shown, in every format."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from engine.errors import Unreadable
from engine.evidence.tables.rows import rows_of
from engine.sources.passages import cut_passages
from engine.sources.readers import read_document
from engine.sources.tables.number_formats import shown
from tests.workbooks import Sheet, Styled, ods, ods_of, xls, xlsx

HEAD, BIRCH = ["Port", "Cargo"], ["Birch", 340]


@pytest.fixture(params=[xlsx, xls, ods])
def read(request):
    return lambda *sheets: read_document(f"a.{request.param.__name__}", request.param(*sheets))


def rows(document):
    return [row for passage in cut_passages(document, 1) for row in rows_of(passage)]


def texts(document):
    return [row.texts for row in rows(document)]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ([Styled("120"), Styled("1", "raised")], "120^1"),
        ([Styled("10"), Styled("-", "raised"), Styled("6", "raised")], "10^-6"),
        ([Styled("50 "), Styled("m", "symbol"), Styled("g")], "50 µg"),
        ([Styled("900", "struck"), Styled("1150")], "1150"),
        (Styled(0.125, number_format="0.0%", shown="12.5%"), "12.5%"),
        (Styled(1.5520833333, number_format="[h]:mm", shown="37:15"), "37:15"),
        (Styled(-12, number_format="0;[Red]0", shown="12"), "-12"),
        (Styled(4_120_000, number_format="#,##0,", shown="4,120"), "4,120 thousand"),
    ],
)
def test_a_cell_reads_as_it_looks(read, cell, text):
    assert texts(read(Sheet([HEAD, ["Alder", cell], BIRCH])))[0] == ("Alder", text)


def test_what_is_hidden_is_left_out_and_named(read):
    table = [["Port", "Cost", "Cargo"], ["Alder", 7, 900], ["Birch", 8, 340]]
    draft = Sheet([["Secret"]], "Draft", is_hidden=True)
    document = read(Sheet(table, hidden_rows=[1], hidden_columns=[1]), draft)
    assert document.text == "| Port | Cargo |\n| Birch | 340 |"
    assert document.notices == (
        "1 hidden row, 1 hidden column left out of sheet “Sheet1”",
        "the hidden sheet “Draft” was left out",
    )


def test_a_struck_out_row_is_left_out(read):
    struck = [Styled("Birch", "struck"), Styled(900, "struck")]
    assert read(Sheet([HEAD, struck, BIRCH])).text == "| Port | Cargo |\n| Birch | 340 |"


@pytest.mark.parametrize("place", [(0, 250), (1, 250), (60, 250), (60, 0)])
def test_a_stray_cell_is_no_part_of_the_table(read, place):
    document = read(Sheet([HEAD, ["Alder", 120], BIRCH], far={place: "stray"}))
    assert texts(document) == [("Alder", "120"), ("Birch", "340")]
    assert "stray" in document.text


def test_merged_cells_stand_in_each_row_and_column_that_is_shown(read):
    table = [
        ["Region", "Port", "State"],
        ["", "", "Summer", "Winter"],
        ["North", "Alder", "open", "open"],
        ["", "Birch", "open", "closed"],
    ]
    merged = [(0, 0, 1, 0), (0, 1, 1, 1), (0, 2, 0, 3), (2, 0, 3, 0)]
    [birch] = rows(read(Sheet(table, merged=merged, hidden_rows=[2])))
    assert birch.headers == ("Region", "Port", "State Summer", "State Winter")
    assert birch.texts == ("North", "Birch", "open", "closed")


def test_bold_type_tells_headers_from_metadata_and_starts_a_second_table(read):
    first, second = (
        [Styled(x, "bold") for x in row] for row in (["Name", "Role"], ["City", "Land"])
    )
    table = [["By", "Ann"], first, ["Bo", "cook"], ["Al", "clerk"], [], second, ["Oslo", "Norway"]]
    found = [(row.label, row.headers[1]) for row in rows(read(Sheet(table)))]
    assert found == [("Bo", "Role"), ("Al", "Role"), ("Oslo", "Land")]


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_a_workbook_is_known_by_its_content(write):
    assert texts(read_document("a.xls", write(Sheet([HEAD, BIRCH])))) == [("Birch", "340")]


def with_zeros(data):
    with ZipFile(BytesIO(data)) as source, ZipFile(buffer := BytesIO(), "w") as copy:
        for name in source.namelist():
            xml = source.read(name).replace(b"<v></v>", b"<v/>").replace(b"<v />", b"<v/>")
            copy.writestr(name, xml.replace(b"<v/>", b"<v>0</v>"))
    return buffer.getvalue()


def ods_row(*cells, settings=""):
    written = "".join(f"<table:table-cell {cell}/>" for cell in cells)
    row = f"<table:table-row {settings}>{written}</table:table-row>"
    return ods_of(f'<table:table table:name="Sheet1">{row}</table:table>')


@pytest.mark.parametrize(
    "data",
    [
        xlsx(Sheet([[5, "=A1*2"]])),
        with_zeros(xlsx(Sheet([[5, "=A1*2"]]))),
        ods_row('office:value-type="float" office:value="5"', 'table:formula="of:=[.A1]*2"'),
    ],
    ids=["empty", "zero", "ods"],
)
def test_a_formula_without_a_value_is_named(data):
    document = read_document("a.xlsx", data)
    assert document.text == "5"
    assert document.notices[0].startswith("formulas have no values in sheet “Sheet1” (B1)")


def test_a_date_in_digits_is_in_iso_order_in_an_ods_file():
    cell = 'office:value-type="date" office:date-value="2025-02-01"><text:p>01/02/25</text:p'
    data = ods_row(f"{cell}></table:table-cell><table:table-cell")
    assert read_document("a.ods", data).text == "2025-02-01"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xls(Sheet([HEAD]))[:700], "corrupt"),
        (b"<table><tr><td>Port", "end its name in .csv or .html"),
        (
            ods_row(
                'office:value-type="float" office:value="5" table:number-columns-repeated="9999"',
                settings='table:number-rows-repeated="999999"',
            ),
            "cells",
        ),
    ],
    ids=["cut off", "web page", "endless"],
)
def test_a_workbook_that_cannot_be_read_names_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document("a.xls", data)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (5, "[h]:mm:ss", "120:00:00"),
        (0.0625, "[mm]:ss", "90:00"),
        (-0.0625, "[h]:mm", "-1:30"),
        (0.5625, "h:mm AM/PM", "1:30 PM"),
        (83.45 / 86400, "mm:ss.00", "01:23.45"),
        (1.5625, 'd "days" h:mm', "1 days 13:30"),
        (45689.5625, "m/d/yy h:mm", "2025-02-01 13:30"),
        (45689, "mm/yyyy", "2025-02"),
        (45689, "[$-409]mmm\\-yy;@", "Feb-2025"),
        (45689, 'yyyy"年"m"月"d"日"', "2025年2月1日"),
        (1e12, "yyyy-mm-dd", "1000000000000"),
        (1.5, "# ?/?", "1 1/2"),
        (0.5, "?/8", "4/8"),
        (5551234, "000\\-0000", "555-1234"),
        (123456, '0"."0,"万"', "12.3万"),
        (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2.5K"),
        (5, "0.0 m", "5.0 m"),
        (5, "@", "5"),
        (-5, "0;@", "-5"),
        (900, ";;;", ""),
        ("draft", ";;;", ""),
    ],
)
def test_a_value_is_shown_in_its_format(value, number_format, text):
    assert shown(value, number_format) == text


def test_days_may_count_from_1904():
    assert shown(44227, "yyyy-mm-dd", from_1904=True) == "2025-02-01"
