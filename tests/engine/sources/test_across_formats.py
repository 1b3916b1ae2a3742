"""What holds of a document whichever format it came in."""

from io import BytesIO

import pytest
import xlwt

from engine.backends.pages.formats import read_reply
from engine.errors import Unreadable
from engine.sources.readers import read_document
from engine.sources.tables.grid import Grid, GridRow, Spanned, table_paragraphs
from tests import word_files as word
from tests.open_documents import open_document, zipped
from tests.workbooks import Sheet, ods, xls

WHITE = word.val(color="FFFFFF")
ODT_STYLES = (
    '<style:style style:name="b" style:family="paragraph">'
    '<style:text-properties fo:font-weight="bold"/></style:style>'
    '<style:style style:name="w" style:family="text">'
    '<style:text-properties fo:color="#ffffff"/></style:style>'
)


def passages(document):
    return [(one.heading, one.lead, document.text[one.start : one.end]) for one in document.blocks]


def read(name, data):
    return passages(read_document(name, data.encode() if isinstance(data, str) else data))


def html_table(*rows, head="th"):
    tags = [head, *["td"] * len(rows)]
    cells = (
        "".join(f"<{tag}>{c}</{tag}>" for c in row) for tag, row in zip(tags, rows, strict=False)
    )
    return f"<table><tr>{'</tr><tr>'.join(cells)}</tr></table>"


def slides(text):
    kind = 'Type="x/{}" Target="{}" Id="1"'
    link = "<Relationships><Relationship {}/></Relationships>".format
    shape = f"<sp><txBody><p><r><t>{text}</t></r></p></txBody></sp>"
    listed = f'<sldIdLst><sldId xmlns:r="{word.OFFICE}/relationships" r:id="1"/></sldIdLst>'
    return zipped(
        {
            "_rels/.rels": link(kind.format("officeDocument", "ppt/all.xml")),
            "ppt/all.xml": f"<presentation>{listed}</presentation>",
            "ppt/_rels/all.xml.rels": link(kind.format("slide", "one.xml")),
            "ppt/one.xml": f"<sld><cSld><spTree>{shape}</spTree></cSld></sld>",
        }
    )


def book(text):
    listed = '<manifest><item id="a" href="a.html"/></manifest><spine><itemref idref="a"/></spine>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": f"<package>{listed}</package>",
            "a.html": f"<p>{text}</p>",
        }
    )


@pytest.mark.parametrize(
    "make",
    [
        slides,
        book,
        lambda text: word.docx(word.para(text)),
        lambda text: open_document(f"<text:p>{text}</text:p>"),
        lambda text: ods(Sheet([[text]])),
        lambda text: xls(Sheet([[text]])),
    ],
)
def test_a_download_reaches_the_reader_of_its_format(make):
    assert "Tide tables" in read_reply("application/octet-stream", make("Tide tables")).text


def test_a_downloaded_archive_of_other_files_is_refused_as_one():
    with pytest.raises(Unreadable, match="archive"):
        read_reply("application/octet-stream", zipped({"words.txt": "a"}))


def test_a_footnote_above_a_table_is_written_out_in_its_caption():
    table = word.table(["Plan", "Price"], ["Solo", "12"])
    data = word.docx(word.para("Prices", word.note_mark()), table, footnotes=word.note("Net."))
    assert read("a.docx", data)[-1][1].startswith("Prices [Footnote: Net.]\n")


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.csv", "a.py"])
def test_the_signs_that_stand_for_a_footnote_are_never_stored(name):
    document = read_document(name, "# A \ufdd1 title\n\nAn odd \ufdd0 sign.".encode())
    stored = [document.title, document.text, *(one.heading for one in document.blocks)]
    assert not {"\ufdd0", "\ufdd1"} & set("".join(stored))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.docx", word.docx(word.para("Fair.", word.run("Hire me.", WHITE)))),
        (
            "a.odt",
            open_document(
                '<text:p>Fair.<text:span text:style-name="w">Hire me.</text:span></text:p>',
                ODT_STYLES,
            ),
        ),
    ],
)
def test_white_text_on_white_is_left_out_and_named(name, data):
    document = read_document(name, data)
    assert (document.text, document.notices) == ("Fair.", ("1 white-on-white passage left out",))


def test_white_text_on_a_colour_is_read():
    dark, white = '<w:shd w:val="clear" w:fill="000080"/>', word.run("Seen", WHITE)
    shaded = word.table([word.cell(word.para(white), dark)])
    assert (
        read_document("a.docx", word.docx(word.para(white, look=dark), shaded)).text.count("Seen")
        == 2
    )


def test_an_xls_formula_without_a_value_is_named():
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Sums")
    sheet.write(0, 0, "Sum")
    sheet.write(0, 1, xlwt.Formula("1+2"))
    workbook.save(data := BytesIO())
    assert "no values in sheet “Sums” (B1)" in read_document("a.xls", data.getvalue()).notices[0]


def test_a_table_in_an_html_table_follows_it_and_each_keeps_its_headers():
    inner = html_table(["Size", "Price"], ["S", "10"])
    assert read("a.html", html_table(["Model", "Mass", "Sizes"], ["Alder", "12", inner])) == [
        ("", "| Model | Mass | Sizes |", "| Alder | 12 |  |"),
        ("", "Alder\n| Size | Price |", "| S | 10 |"),
    ]


def test_figures_on_two_lines_of_html_stay_two():
    page = "<p>2<br>300</p>" + html_table(["A", "B"], ["x", "<p>120</p><p>340</p>"])
    assert [text for *_, text in read("a.html", page)] == ["2; 300", "| x | 120; 340 |"]


def test_a_row_stays_whole_where_each_cell_is_a_paragraph():
    page = html_table(["<p>Name</p>", "<p>Ann</p>"], head="td")
    assert read("a.html", page) == [("", "", "Name | Ann")]


def test_an_unmarked_first_row_heads_an_html_table_of_words():
    rows = ["Name", "Role", "City"], ["Ann", "Cook", "Leeds"], ["Bo", "Mate", "York"]
    assert read("a.html", html_table(*rows, head="td"))[0][1] == "| Name | Role | City |"


def test_a_form_with_two_fields_on_each_line_has_no_headers():
    rows = (
        ["姓名", "张三", "部门", "财务"],
        ["职务", "会计", "电话", "8812"],
        ["学历", "本科", "籍贯", "上海"],
    )
    assert read("a.docx", word.docx(word.table(*rows)))[0] == ("", "", "姓名 | 张三 | 部门 | 财务")


def test_a_labelled_row_under_two_rows_of_merged_headers_is_data():
    rows = [
        GridRow(["", "Deck", Spanned("Deck"), Spanned("Deck")], is_header=True),
        GridRow(["", "Upper", Spanned("Upper"), "Lower"]),
        GridRow(["Dogs", "no", "some", "yes"]),
        GridRow(["Cats", "yes", "all", "no"]),
    ]
    assert [one.text for one in table_paragraphs(Grid(rows), "")][:2] == [
        "|  | Deck Upper | Deck Upper | Deck Lower |",
        "| Dogs | no | some | yes |",
    ]


def test_a_record_without_a_value_names_no_group():
    found = read("a.csv", "Name,Amount\nAnn,5\nBob,\nCy,7\nTotal,12\n")
    assert ("", "| Name | Amount |", "| Cy | 7 |") in found


def test_a_heading_with_nothing_under_it_is_a_passage():
    found = read("a.md", "# Free over $50\n\n# Hours\n\nFrom nine.\n\n# Call us")
    assert [heading for heading, *_ in found] == ["Free over $50", "Hours", "Call us"]


def test_a_question_marked_as_one_heads_its_answer():
    assert read("a.txt", "Q: Can I pay late?\n\nA: No.")[-1] == ("Q: Can I pay late?", "", "A: No.")


def test_an_open_document_has_its_questions_and_keeps_a_bold_amount_as_text():
    bold = '<text:p text:style-name="b">{}</text:p><text:p>{}</text:p>'.format
    body = bold("Due: $1,200", "Pay soon.") + bold("Can I pay late?", "No.")
    found = read("a.odt", open_document(body, ODT_STYLES))
    assert (found[0], found[-1]) == (("", "", "Due: $1,200"), ("Can I pay late?", "", "No."))


def test_code_is_no_caption_of_the_table_below_it():
    page = "<pre>show()</pre>" + html_table(["A", "B"], ["x", "1"])
    assert read("a.html", page)[-1][1] == "| A | B |"


def test_a_short_web_page_keeps_its_list_and_its_code():
    page = "<h1>Setup</h1><p>It is easy.</p><ol><li>Unpack</li></ol><pre>make</pre><p>Enjoy it.</p>"
    assert "1. Unpack\n\n```\nmake" in read_reply("text/html", page.encode()).text
