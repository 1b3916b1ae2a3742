from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl
import pytest
from openpyxl.styles import Alignment
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from engine.backends.pages.formats import read_reply
from engine.errors import Unreadable
from engine.evidence.tables.rows import is_table, rows_of
from engine.sources.passages import cut_passages
from engine.sources.readers import office, read_document
from engine.sources.readers.plain import with_tables
from engine.sources.tables.number_formats import shown

TITLE, UNITS = "Statements of Operations", "(In millions, except per share data)"
STATEMENT = [
    ["", "2025", "2024"],
    ["Revenue", "$4,120", "$3,890"],
    ["Operating expenses:", "", ""],
    ["Research", "900", "850"],
    ["Restructuring", "", "40"],
    ["Total operating expenses", "900", "890"],
    ["Other income", "(12)", "7"],
]
READ = [
    ("", "Revenue", "$4,120", "$3,890"),
    ("Operating expenses:", "Research", "900", "850"),
    ("Operating expenses:", "Restructuring", "", "40"),
    ("Operating expenses:", "Total operating expenses", "900", "890"),
    ("", "Other income", "(12)", "7"),
]
BODY = getSampleStyleSheet()["BodyText"]
RIGHT = [("ALIGN", (1, 0), (-1, -1), "RIGHT")]


def rows_in(document):
    passages = cut_passages(document, 1)
    assert all(document.text[p.start : p.end] == p.text for p in passages)
    assert all(p.text.startswith("| ") and p.text.endswith(" |") for p in passages if is_table(p))
    return [row for passage in passages for row in rows_of(passage)]


def rows(name, data):
    return rows_in(read_document(name, data if isinstance(data, bytes) else data.encode()))


def saved(file):
    data = BytesIO()
    file.save(data)
    return data.getvalue()


def typed(pattern):
    return "\n".join([TITLE, UNITS, *(pattern.format(*row) for row in STATEMENT)])


def html(table):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in table)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def word(table):
    file = docx.Document()
    file.add_heading(TITLE)
    file.add_paragraph(UNITS)
    for row, texts in zip(file.add_table(len(table), len(table[0])).rows, table, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return file


def workbook(*table):
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    return book


def flowed(*story):
    def decorate(canvas, document):
        canvas.drawString(72, 810, "Acme annual report" * (document.page > 1))
        canvas.drawCentredString(300, 30, f"Page {document.page}")

    data = BytesIO()
    parts = [Paragraph(part, BODY) if isinstance(part, str) else part for part in story]
    SimpleDocTemplate(data).build(parts, onFirstPage=decorate, onLaterPages=decorate)
    return data.getvalue()


def drawn(*pages, edges=(400, 480), by_column=False):
    """A line is a string, or a label with the cells that end at `edges`."""
    data = BytesIO()
    canvas = Canvas(data)
    for lines in pages:
        canvas.setFont("Helvetica", 10)
        cells = [
            (column, 760 - 14 * number, text)
            for number, line in enumerate(lines)
            for column, text in enumerate([line] if isinstance(line, str) else line)
        ]
        for column, y, text in sorted(cells, key=lambda cell: cell[0] * by_column):
            if column:
                canvas.drawRightString(edges[column - 1], y, text)
            else:
                canvas.drawString(72, y, text)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


LED = [[label + " ." * 20 * bool(last and label), first, last] for label, first, last in STATEMENT]
FILES = {
    "bars.txt": lambda: typed("| {} | {} | {} |"),
    "tabs.txt": lambda: typed("{}\t{}\t{}"),
    "spaces.txt": lambda: typed("{:28}{:>9}{:>9}"),
    "ruled.md": lambda: typed("| {} | {} | {} |").replace("2024 |", "2024 |\n|---|--:|--:|"),
    "unruled.md": lambda: typed("| {} | {} | {} |"),
    "commas.csv": lambda: typed('"{}","{}","{}"').replace(UNITS, f'"{UNITS}"').encode("utf-8-sig"),
    "semicolons.csv": lambda: typed("{};{};{}").replace("\n", "\r\n"),
    "tabs.tsv": lambda: typed("{}\t{}\t{}").encode("utf-16"),
    "a.html": lambda: f"<h2>{TITLE}</h2><p>{UNITS}</p>{html(STATEMENT)}",
    "titled.html": lambda: html([[TITLE], [UNITS], *STATEMENT]),
    "paged.html": lambda: (
        f"<h2>{TITLE}</h2>{UNITS}{html(STATEMENT[:4])}41{html(STATEMENT[:1] + STATEMENT[4:])}"
    ),
    "a.docx": lambda: saved(word(STATEMENT)),
    "a.xlsx": lambda: saved(workbook([TITLE], [UNITS], [], *STATEMENT)),
    "left.pdf": lambda: flowed(TITLE, UNITS, Table(STATEMENT)),
    "ruled.pdf": lambda: flowed(
        TITLE, UNITS, Table(STATEMENT, style=[*RIGHT, ("GRID", (0, 0), (-1, -1), 1, "black")])
    ),
    "drawn.pdf": lambda: drawn([TITLE, UNITS, *STATEMENT]),
    "columns.pdf": lambda: drawn([TITLE, UNITS, *STATEMENT], by_column=True),
    "leaders.pdf": lambda: drawn([TITLE, UNITS, *LED]),
    "broken.pdf": lambda: drawn([TITLE, UNITS, *STATEMENT[:4], "", "1"], [*STATEMENT[4:], "", "2"]),
    "parted.pdf": lambda: drawn([TITLE, UNITS, STATEMENT[0]], STATEMENT[1:]),
    "repeated.pdf": lambda: drawn(
        [TITLE, UNITS, *STATEMENT[:4]], [f"{TITLE} (continued)", STATEMENT[0], *STATEMENT[4:]]
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_statement_reads_the_same_in_every_format(name):
    found = rows(name, FILES[name]())
    assert [(row.group, *row.texts) for row in found] == READ
    assert {(row.caption, row.headers) for row in found} == {
        (f"{TITLE} {UNITS}", ("", "2025", "2024"))
    }


@pytest.mark.parametrize(
    ("kind", "name"),
    [("text/html", "a.html"), ("text/csv", "semicolons.csv"), ("application/zip", "a.xlsx")],
)
def test_a_table_from_the_web_reads_the_same(kind, name):
    body = FILES[name]()
    found = rows_in(read_reply(kind, body if isinstance(body, bytes) else body.encode()))
    assert [(row.group, *row.texts) for row in found] == READ


def test_a_filing_s_lone_signs_join_their_figures_under_merged_headers():
    (sales, loss, margin) = rows(
        "a.html",
        """<table><tr><td><td><td colspan=7>Year ended December 31,
        <tr><td><td><td colspan=3>2025<td><td colspan=3>2024
        <tr><td>Sales<td><td>$<td>4,120<td><td><td>$<td>3,890<td>
        <tr><td>Loss<td><td colspan=2>(12<td>)<td><td colspan=2>—<td>
        <tr><td>Margin<td><td><td>4.5<td>%<td><td><td>(1.0<td>)%</table>
        <p>Amounts are in thousands.</p>""",
    )
    assert sales.headers == ("", "Year ended December 31, 2025", "Year ended December 31, 2024")
    assert sales.caption == "Amounts are in thousands."
    assert [row.texts[1:] for row in (sales, loss, margin)] == [
        ("$4,120", "$3,890"),
        ("(12)", "—"),
        ("4.5%", "(1.0)%"),
    ]


def test_cells_merged_downwards_stand_in_each_row():
    page = """<table><caption>销量 单位：百万元</caption>
        <tr><th rowspan=2>Region<th rowspan=2>Product<th colspan=2>Sales<tr><th>Shop<th>Web
        <tr><td rowspan=2>North<td>Tea<td>1<td>2<tr><td>Rice<td>3<td>4</table>"""
    last = rows("a.html", page)[-1]
    assert last.headers == ("Region", "Product", "Sales Shop", "Sales Web")
    assert (last.caption, last.texts) == ("销量 单位：百万元", ("North", "Rice", "3", "4"))


def test_word_s_merged_cells_are_expanded():
    file = word([["", "Sales", ""], ["", "2025", "2024"], ["North", "1", "2"], ["", "3", "4"]])
    table = file.tables[0]
    table.cell(0, 1).merge(table.cell(0, 2))
    table.cell(2, 0).merge(table.cell(3, 0))
    last = rows("a.docx", saved(file))[-1]
    assert (last.headers[1:], last.texts) == (("Sales 2025", "Sales 2024"), ("North", "3", "4"))


@pytest.mark.parametrize(
    "page",
    [
        html([["Tea", "5"], ["Rice", "7"]]),
        html([["Menu", "Welcome to the site."], ["Links", "We sell tea."]]),
        "<table><tr><th>Founded<td>1998<tr><th>Staff<td>900</table>",
    ],
)
def test_a_table_without_headers_stays_prose(page):
    assert not rows("a.html", page)


def test_long_prose_in_a_cell_is_cut_into_passages_of_prose():
    page = f"<table><tr><th>Option<th>Effect<tr><td>sync<td>{'It waits for the disk. ' * 200}"
    passages = cut_passages(read_document("a.html", page.encode()), 1)
    assert sum(p.text.count("It waits for the disk.") for p in passages) == 200
    assert not any(map(is_table, passages))


def test_a_caption_takes_neither_an_amount_nor_the_next_table_s_units():
    page = (
        f"<p>Sales were $4 billion.</p>{html(STATEMENT)}<p>Debt (in thousands)</p>{html(STATEMENT)}"
    )
    assert {row.caption for row in rows("a.html", page)} == {"", "Debt (in thousands)"}


@pytest.mark.parametrize(
    ("lines", "groups"),
    [
        ("Costs,\n  Rent,1\nTax,2", ["Costs", ""]),
        ("Operating expenses:,\nRent,1\nNet income,2", ["Operating expenses:", ""]),
        ("Current assets:,\nCash,1\nTotal assets,2", ["Current assets:", ""]),
        ("Chad,1\nCuba,\nFiji,2", ["", ""]),
    ],
)
def test_a_group_ends_where_it_is_no_longer_sure(lines, groups):
    assert [row.group for row in rows("a.csv", f"Item,2025\n{lines}")] == groups


def test_a_csv_keeps_quoted_line_ends_and_sets_a_shifted_row_aside():
    text = 'Made by,Ann\n\nItem,2025,2024\n"Tea,\ngreen",1,2\nRice,4,120,3,890\n'
    document = read_document("a.csv", text.encode())
    assert [(row.headers[1], row.texts) for row in rows_in(document)] == [
        ("2025", ("Tea, green", "1", "2"))
    ]
    assert "Rice,4,120,3,890" in document.text


def test_tables_that_share_a_sheet_keep_their_own_headers():
    below = "Sales\nItem,2025,2024\nTea,1,2\n\nStaff\nSite,Men,Women\nOslo,3,4"
    beside = "Item,2025,,Site,Men\nTea,1,,Oslo,3"
    for text in (below, beside):
        found = [(row.label, row.headers[1], row.texts[1]) for row in rows("a.csv", text)]
        assert found == [("Tea", "2025", "1"), ("Oslo", "Men", "3")]


def test_a_workbook_reads_as_excel_shows_it():
    book = workbook(
        [None, "Year ended"], [None, 2025, 2024], ["Costs"], ["Rent", -1200.4, 0], ["Tax", 1, 2]
    )
    sheet = book.active
    sheet.title = "Budget ($ in thousands)"
    sheet.merge_cells("B1:C1")
    sheet["A4"].alignment = Alignment(indent=1)
    sheet["B4"].number_format = sheet["C4"].number_format = '#,##0_);(#,##0);"-"'
    hidden = book.create_sheet("Draft")
    hidden.append(["Secret"])
    hidden.sheet_state = "hidden"
    document = read_document("a.xlsx", saved(book))
    rent, tax = rows_in(document)
    assert (rent.caption, rent.headers[2]) == ("Budget ($ in thousands)", "Year ended 2024")
    assert (rent.group, rent.texts, tax.group) == ("Costs", ("Rent", "(1,200)", "-"), "")
    assert "Secret" not in document.text


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (-5, "General", "-5"),
        (0.1245, "0.0%", "12.5%"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-12, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "$(12)"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "-"),
        (-12, "0;[Red]0", "-12"),
        (4_120_000, '#,##0.0,,"m"', "4.1m"),
        (4_120_000, "#,##0,", "4,120 thousand"),
        (-4_120_000, '"$"0.0,,_);\\("$"0.0,,\\)', "($4.1 million)"),
        (12, "#,##0.00 [$€-407]", "12.00 €"),
        (12345, "0.00E+00", "1.23E+04"),
        (date(2025, 12, 31), "mmm d, yyyy", "Dec 31, 2025"),
        (date(2025, 2, 1), "mm-dd-yy", "2025-02-01"),
    ],
)
def test_a_value_is_shown_in_its_number_format(value, number_format, text):
    assert shown(value, number_format) == text


@pytest.mark.parametrize("caption", ["Budget", "Budget (in thousands)"])
def test_a_format_that_drops_the_thousands_keeps_the_figure_s_size(caption):
    book = workbook([caption], ["Item", "2025", "2024"], ["Rent", 4_120_000, -3_890_000])
    for cell in book.active[3][1:]:
        cell.number_format = "#,##0,;(#,##0,)"
    passages = cut_passages(read_document("a.xlsx", saved(book)), 1)
    [rent] = (row for passage in passages for row in rows_of(passage))
    assert [cell.figure for cell in rent.cells] == ["4,120 thousand", "-3,890 thousand"]


def test_a_workbook_that_is_corrupt_or_would_fill_the_memory_is_refused(monkeypatch):
    sparse = workbook(["Item"])
    for place in range(1, 1500):
        sparse.active.cell(place, place, 1)
    with pytest.raises(Unreadable, match="cells"):
        read_document("a.xlsx", saved(sparse))
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        archive.writestr("zeros", bytes(2000))
    with pytest.raises(Unreadable, match="not an Excel file"):
        read_document("a.xlsx", data.getvalue())
    monkeypatch.setattr(office, "_MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Unreadable, match="unpacks"):
        read_document("a.xlsx", data.getvalue())


@pytest.mark.parametrize("repeated", [0, 2])
def test_a_long_pdf_table_keeps_its_caption_and_headers_on_every_page(repeated):
    head = [["", "", "Year ended December 31,", ""], ["", "Note", "2025", "2024"]]
    body = [
        [f"Item {n}", "4" * (n % 9 == 0), f"{n},100" * (n % 7 > 0), f"({n})"] for n in range(1, 99)
    ]
    style = [*RIGHT, ("SPAN", (2, 0), (3, 0)), ("ALIGN", (2, 0), (3, 0), "CENTER")]
    table = Table(head + body, [200, 50, 80, 80], style=style, repeatRows=repeated)
    document = read_document("a.pdf", flowed(TITLE, UNITS, table, "Sales rose."))
    found = rows_in(document)
    assert [list(row.texts) for row in found] == body
    assert {(row.caption, row.headers[1:]) for row in found} == {
        (f"{TITLE} {UNITS}", ("Note", *(f"Year ended December 31, {y}" for y in (2025, 2024))))
    }
    assert [found[n].quote.page for n in (0, 50, -1)] == [1, 2, 3]
    assert cut_passages(document, 1)[-1].text == "Sales rose."


@pytest.mark.parametrize("place", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_wrapped_label_is_one_row_wherever_its_figures_stand(place):
    label = "Net income attributable to Acme Holdings Limited"
    table = [STATEMENT[0], *([Paragraph(label, BODY), n, "2"] for n in "13"), ["Tax", "5", "6"]]
    style = [*RIGHT, ("VALIGN", (0, 0), (-1, -1), place)]
    found = rows("a.pdf", flowed(Table(table, [150, 70, 70], style=style)))
    assert [row.texts for row in found] == [(label, "1", "2"), (label, "3", "2"), ("Tax", "5", "6")]


def test_a_new_statement_on_the_next_page_does_not_take_the_old_units():
    pages = [TITLE, UNITS, *STATEMENT], ["Staff", STATEMENT[0], ["Oslo", "5", "6"]]
    assert rows("a.pdf", drawn(*pages))[-1].caption == "Staff"


def test_figures_that_do_not_line_up_with_the_page_before_get_no_headers():
    pages = STATEMENT, [["Oslo", "", "", "5"], ["Rome", "", "", "6"]]
    assert rows("a.pdf", drawn(*pages, edges=(400, 480, 440)))[-1].label == "Other income"


def test_prose_after_a_pdf_table_runs_across_the_page_break():
    document = read_document(
        "a.pdf", drawn([*STATEMENT, "", "Sales in the north"], ["grew by 12%."])
    )
    last = cut_passages(document, 1)[-1]
    assert (last.text, last.lead) == ("Sales in the north grew by 12%.", "")


def test_two_columns_of_prose_are_no_table():
    left = "the company sold more tea in the north in"
    lines = [["Results", "Outlook"], *([left, end] for end in ("and 12 shops", "4,120", "15%") * 3)]
    assert not rows("a.pdf", drawn(lines))


def test_a_pdf_without_a_title_is_named_by_a_short_first_line():
    assert read_document("a.pdf", drawn([TITLE, "Sales rose."])).title == TITLE
    assert read_document("a.pdf", drawn(["Sales rose in the north."])).title == "a.pdf"


def test_text_without_a_table_is_kept_as_written():
    text = "Run this:\n\n  cat a | sort\n  ls | wc\n\nIt took  12 seconds.\n"
    assert (with_tables(text).text, rows_in(with_tables(text))) == (text, [])
