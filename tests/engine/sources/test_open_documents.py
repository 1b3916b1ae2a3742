import pytest

from engine.errors import Unreadable
from engine.sources.readers import read_document
from engine.values import TextKind
from tests.open_documents import odf_part, open_document

STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text">'
    f"<style:text-properties {look}/></style:style>"
    for name, look in {
        "up": 'style:text-position="33% 58%"',
        "down": 'style:text-position="sub 58%"',
        "hidden": 'text:display="none"',
        "struck": 'style:text-line-through-style="solid"',
        "symbol": 'style:font-name="Symbol"',
        "bold": 'fo:font-weight="bold"',
    }.items()
)
STYLES += '<style:style style:name="mark" style:family="text" style:parent-style-name="up"/>'
LEVELS = (
    '<text:{0} text:level="1" style:num-format="1" text:start-value="7"/>'
    '<text:{0} text:level="2" style:num-format="1" text:display-levels="2"/>'
    '<text:{0} text:level="3" style:num-format="a" style:num-prefix="(" style:num-suffix=")"/>'
)
CLAUSES = (
    f'<text:list-style style:name="L">{LEVELS.format("list-level-style-number")}</text:list-style>'
)
NOTE = (
    "<text:note><text:note-citation>1</text:note-citation>"
    "<text:note-body><text:p>Before tax.</text:p></text:note-body></text:note>"
)


def read(body, styles=STYLES, **options):
    return read_document("a.odt", open_document(body, styles, **options))


def p(text):
    return f"<text:p>{text}</text:p>"


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def listed(*items, settings=""):
    inside = "".join(f"<text:list-item>{item}</text:list-item>" for item in items)
    return f"<text:list {settings}>{inside}</text:list>"


def cell(text, settings=""):
    return f"<table:table-cell {settings}>{p(text)}</table:table-cell>"


def row(*cells, settings=""):
    return f"<table:table-row {settings}>{''.join(cells)}</table:table-row>"


def table(*rows):
    return f"<table:table>{''.join(rows)}</table:table>"


HEADERS = row(cell("Region"), cell("2024"), cell("2025"))


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (f"10{span('mark', '-6')} m of CO{span('down', '2')}", "10^-6 m of CO2"),
        (f"50 {span('symbol', 'm')}g", "50 µg"),
        (f"Due in {span('struck', '30')}{span('hidden', '20')}10 days", "Due in 10 days"),
        (f"Yes<office:annotation>{p('Really?')}</office:annotation>", "Yes"),
        ('Yes<text:hidden-text text:is-hidden="true">no</text:hidden-text>', "Yes"),
        (f"It is $45{NOTE} a day. Pay.", "It is $45 a day. [Footnote: Before tax.] Pay."),
    ],
)
def test_a_line_reads_as_it_is_shown(inside, text):
    assert read(p(inside)).text == text


def test_deletions_and_hidden_sections_are_left_out():
    changes = "".join(
        f'<text:changed-region text:id="{name}"><text:deletion>{p(kept)}</text:deletion>'
        "</text:changed-region>"
        for name, kept in (("a", "Gone."), ("b", ""))
    )
    old = '<text:change-start text:change-id="b"/>30<text:change-end text:change-id="b"/>'
    hidden = f'<text:section text:display="none">{p("Draft.")}</text:section>'
    body = f"<text:tracked-changes>{changes}</text:tracked-changes>{hidden}{p(f'{old}10 days')}"
    assert read(body).text == "10 days"


def test_items_have_their_numbers_and_count_on_after_a_break():
    first = listed(p("Ending") + listed(p("Write.")), settings='xml:id="a" text:style-name="L"')
    carried = 'text:continue-list="a" text:style-name="L"'
    second = listed(listed(p("Wait.") + listed(p("A week."))), settings=carried)
    lines = read(first + p("Aside.") + second, CLAUSES).text.split("\n\n")
    assert lines == ["7 Ending", "7.1 Write.", "Aside.", "7.2 Wait.", "(a) A week."]


def test_numbered_headings_make_the_path():
    outline = f"<text:outline-style>{LEVELS.format('outline-level-style')}</text:outline-style>"
    body = '<text:h>Plans</text:h><text:h text:outline-level="2">Limits</text:h>' + p("Five.")
    assert read(body, outline).blocks[0].heading == "7 Plans › 7.1 Limits"


def test_a_bold_line_is_a_heading_and_a_bold_warning_is_not():
    body = p(span("bold", "Refunds")) + p(span("bold", "Warning")) + p("None after May.")
    assert read(body).blocks[-1].heading == "Refunds"


def test_repeated_and_spanned_cells_keep_their_columns():
    north = row(cell("North", 'table:number-rows-spanned="2"'), cell("1"), cell("2"))
    twice = row("<table:covered-table-cell/>", cell("5", 'table:number-columns-repeated="2"'))
    hidden = row(cell("South"), cell("8"), cell("9"), settings='table:visibility="collapse"')
    lines = read(table(HEADERS, north, twice, hidden)).text.split("\n")
    assert lines[1:] == ["| North | 1 | 2 |", "| North | 5 | 5 |"]


def test_a_cell_s_footnote_stays_with_its_row():
    text = read(table(HEADERS, row(cell("North"), cell(f"120{NOTE}"), cell("130")))).text
    assert "| North | 120^1 | 130 | [Footnote: ^1 Before tax.]" in text


def test_a_form_has_its_values():
    form = (
        '<office:forms><form:form><form:text form:id="a" form:current-value="Ann Lee"/>'
        '<form:checkbox form:id="b" form:label="Insured" form:current-state="checked"/>'
        "</form:form></office:forms>"
    )
    controls = '<draw:control draw:control="a"/><draw:control draw:control="b"/>'
    assert read(form + p(f"Name: {controls}")).text == "Name: Ann Lee ☒ Insured"


def test_a_formula_stands_in_its_sentence():
    frame = '<draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>'
    math = {"Object 1/content.xml": "<math><msup><mi>r</mi><mn>2</mn></msup></math>"}
    assert read(p(f"It grows as {frame}."), parts=math).text == "It grows as r^2."


def test_the_contents_are_navigation():
    contents = f"<text:index-body>{p('Fees 1')}</text:index-body>"
    document = read(f"<text:table-of-content>{contents}</text:table-of-content>{p('Pay.')}")
    assert [block.kind for block in document.blocks] == [TextKind.NAVIGATION, TextKind.TEXT]


def test_slides_are_pages_with_their_notes_and_without_hidden_ones():
    def frame(role, text):
        box = f"<draw:text-box>{p(text)}</draw:text-box>"
        return f'<draw:frame presentation:class="{role}">{box}</draw:frame>'

    hidden = (
        '<style:style style:name="h" style:family="drawing-page">'
        '<style:drawing-page-properties presentation:visibility="hidden"/></style:style>'
    )
    shown = frame("outline", "Fuel is dear.") + frame("title", "Budget") + frame("footer", "Acme")
    notes = f"<presentation:notes>{frame('notes', 'Say why.')}</presentation:notes>"
    body = f'<draw:page draw:style-name="h">{frame("title", "Old")}</draw:page>'
    document = read(f"{body}<draw:page>{shown}{notes}</draw:page>", hidden, kind="presentation")
    assert document.text == "Budget\n\nFuel is dear.\n\nSpeaker notes\n\nSay why."
    assert document.page_starts == (0, 0)


ENDLESS = table(row(cell("a"), cell("b"), settings='table:number-rows-repeated="999999999"'))
LOCKED = {"META-INF/manifest.xml": odf_part("<office:encryption-data/>")}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK", "not an OpenDocument file"),
        (open_document("", parts=LOCKED), "encrypted"),
        (open_document(ENDLESS), "over a million cells"),
        (open_document("<text:section>" * 5000 + "</text:section>" * 5000), "corrupt"),
    ],
    ids=["cut", "locked", "endless", "deep"],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document("a.odt", data)


def test_a_picture_that_may_be_a_scanned_page_is_named():
    frames = (f'<draw:frame svg:height="{n}cm"><draw:image/></draw:frame>' for n in (2, 25))
    assert read(p(f"See: {''.join(frames)}")).notices == ("1 page-sized picture left out",)
