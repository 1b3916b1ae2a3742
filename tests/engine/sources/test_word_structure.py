"""The sections and tables of a Word file."""

import pytest

from engine.evidence.tables.rows import rows_of
from engine.sources.passages import cut_passages
from engine.sources.readers import read_document
from engine.values import TextKind
from tests.word_files import (
    BOLD,
    cell,
    control,
    docx,
    field,
    level,
    listed,
    note,
    note_mark,
    numbering,
    para,
    row,
    run,
    style,
    table,
    val,
)

STYLES = "".join(
    [
        style("berschrift1", "heading 1", look=BOLD + val(sz=32)),
        style("Clause", base="berschrift1"),
        style("2", "标题 2", paragraph=val(outlineLvl=1)),
        style("Plain", base="2", paragraph=val(outlineLvl=9)),
        style("Loud", look=BOLD),
        style("Verzeichnis1", "toc 1"),
        '<w:style w:styleId="Banded"><w:tblStylePr w:type="firstRow"/></w:style>',
    ]
)
PROSE = para("They are paid within 21 days.")
INDENTED = para("They are paid within 21 days.", look='<w:ind w:left="720"/>')
WORDS = [["Alder", "Closed until May."], ["Birch", "Open."]]


def styled(key, *runs):
    return para(*runs, look=val(pStyle=key))


def bold(text, size=20):
    return para(run(text, BOLD + val(sz=size)))


def read(*body, **parts):
    return read_document("a.docx", docx(*body, styles=STYLES, **parts))


def paths(*body, **parts):
    """That of each paragraph of prose."""
    document = read(*body, **parts)
    return [b.heading for b in document.blocks if "21 days" in document.text[b.start : b.end]]


def rows(*body, **parts):
    return [one for passage in cut_passages(read(*body, **parts), 1) for one in rows_of(passage)]


def test_styles_give_levels_in_any_language_and_pass_them_on():
    body = styled("Clause", "Money"), styled("2", "Refunds"), styled("Plain", "Aside"), PROSE
    assert paths(*body, styled("berschrift1", "Keys"), PROSE) == ["Money › Refunds", "Keys"]


@pytest.mark.parametrize(
    ("upper", "lower", "path"),
    [
        (para(run("Money", val(sz=32))), styled("Loud", "Refunds"), "Money › Refunds"),
        (styled("berschrift1", "Money"), bold("Refunds"), "Money › Refunds"),
        (bold("MONEY MATTERS"), bold("Refunds"), "MONEY MATTERS › Refunds"),
        (bold("2 Money"), bold("2.1 Refunds"), "2 Money › 2.1 Refunds"),
        (bold("2. Money."), bold("2.1 Refunds."), "2. Money. › 2.1 Refunds."),
        (para("一、费用"), para("（一）退款"), "一、费用 › （一）退款"),
    ],
)
def test_a_heading_is_known_by_its_look(upper, lower, path):
    assert paths(upper, lower, PROSE) == [path]


@pytest.mark.parametrize(
    "text", ["Note", "Warning:", "Never pay in cash.", "Total: $500", "Table 2: Fees", "(In euros)"]
)
def test_a_bold_label_sentence_or_caption_is_no_heading(text):
    assert paths(styled("berschrift1", "Money"), bold(text), PROSE) == ["Money"]


def test_a_clause_in_a_heading_style_stays_in_the_passages():
    clauses = (styled("2", text) for text in ("Notice takes 21 days.", "Rent is due in 21 days"))
    assert paths(styled("berschrift1", "Lease"), *clauses) == ["Lease", "Lease"]


def test_a_heading_has_its_number_and_leaves_its_footnote_below():
    heading = para("Fees", note_mark(), look=val(pStyle="berschrift1") + listed())
    parts = {"numbering": numbering(level(0, "%1.")), "footnotes": note("In 21 days.")}
    assert paths(heading, **parts) == ["1. Fees"]


def test_a_term_holds_its_indented_definition_and_no_more():
    body = styled("berschrift1", "Words"), para("Refunds"), INDENTED, INDENTED, PROSE
    assert paths(*body) == ["Words › Refunds", "Words › Refunds", "Words"]


def test_a_term_may_be_in_the_font_of_code():
    assert paths(para(run("refund_days", '<w:rFonts w:ascii="Menlo"/>')), INDENTED) == [
        "refund_days"
    ]


def test_a_numbered_title_holds_its_clauses():
    body = para("Refunds", look=listed()), para("They are paid in 21 days.", look=listed(1)), PROSE
    rules = numbering(level(0, "%1", start=7), level(1, "%1.%2"))
    assert paths(*body, numbering=rules) == ["7 Refunds", ""]


def test_the_paragraph_in_which_the_contents_end_is_none_of_them():
    first, second = field("TOC", run("Refunds 2") + "|").split("|")
    assert paths(para(first), styled("berschrift1", second, "Refunds"), PROSE) == ["Refunds"]


def test_a_question_holds_its_answer_unless_it_is_a_lone_one():
    first, second = para("When are refunds paid?"), para("And deposits?")
    assert paths(first, PROSE, second, PROSE) == ["When are refunds paid?", "And deposits?"]
    assert paths(first, PROSE) == [""]


def test_a_heading_may_have_only_code_below_it():
    code = para(run("wait 21 days", '<w:rFonts w:ascii="Consolas"/>'))
    assert paths(bold("Step 1"), code, bold("Step 2"), PROSE) == ["Step 1", "Step 2"]


def test_lines_in_a_fixed_width_font_are_one_block_of_code():
    code = (para(run(line, '<w:rFonts w:ascii="Consolas"/>')) for line in ("if a:", "", "  b()"))
    document = read(PROSE, *code)
    assert document.text.endswith("```\nif a:\n\n  b()\n```")
    assert [block.kind for block in document.blocks] == [TextKind.TEXT, TextKind.CODE]


@pytest.mark.parametrize(
    "contents",
    [
        styled("Verzeichnis1", "Refunds 2"),
        para(field("TOC \\o", f"{run('Refunds 2')}</w:p><w:p>{run('Keys 3')}")),
        control(
            f"<w:docPartObj>{val(docPartGallery='Table of Contents')}</w:docPartObj>",
            bold("Inhalt"),
        ),
        para("Refunds ........ 2"),
        para(f'<w:hyperlink w:anchor="a">{run("Refunds")}</w:hyperlink>'),
    ],
)
def test_a_table_of_contents_is_navigation(contents):
    *entries, last = read(contents, styled("berschrift1", "Refunds"), PROSE).blocks
    assert ({entry.kind for entry in entries}, last.kind) == ({TextKind.NAVIGATION}, TextKind.TEXT)


@pytest.mark.parametrize(
    "written",
    [
        table(row("Port", "State", look="<w:tblHeader/>"), *WORDS),
        table([styled("Loud", "Port"), styled("Loud", "State")], *WORDS),
        table([cell(name, '<w:shd w:fill="DDDDDD"/>') for name in ("Port", "State")], *WORDS),
        table(["Port", "State"], *WORDS, look=val(tblStyle="Banded", tblLook="04A0")),
        table(["Port", "State"], *WORDS, ["Cedar", "Open."]),
    ],
)
def test_a_row_of_words_comes_with_its_headers(written):
    first = rows(written)[0]
    assert (first.headers, first.texts) == (("Port", "State"), ("Alder", "Closed until May."))


@pytest.mark.parametrize(
    "written",
    [
        table(["Name", "Acme"], ["Founded", "1998"], ["Seat", "Oslo"], ["Trade", "Tea"]),
        table(["Name:", "Ann", "Role:", "Cook"], ["Site:", "Oslo", "Shift:", "Late"]),
    ],
)
def test_a_form_has_no_headers(written):
    assert not rows(written)


def test_merged_headers_of_two_lines_stand_over_words_too():
    upper = cell("Port", val(vMerge="restart")), cell("State", val(gridSpan=2))
    lower = cell("", "<w:vMerge/>"), "Summer", "Winter"
    [alder] = rows(table(upper, lower, ["Alder", "open", "closed"]))
    assert alder.headers == ("Port", "State Summer", "State Winter")


def test_deleted_rows_and_empty_fields_shift_no_value():
    deleted = row("Alder", "900", "9", look="<w:del/>")
    unfilled = control("<w:showingPlcHdr/>", cell("Enter 0"))
    found = rows(table(["Port", "Cargo", "Ships"], deleted, ["Birch", unfilled, "4"]))
    assert [one.texts for one in found] == [("Birch", "", "4")]


def test_a_cell_s_footnote_stays_in_its_row_and_out_of_its_figure():
    written = table(["Port", "Cargo"], ["Alder", para("120", note_mark())], ["Birch", "340"])
    alder, _ = rows(written, footnotes=note("Provisional."))
    assert alder.quote.text == "| Alder | 120^1 | [Footnote: ^1 Provisional.] |"
    assert [one.figure for one in alder.cells] == ["120"]


def test_a_table_in_a_cell_has_its_own_headers_and_its_row_s_name():
    inner = table(["Year", "Tonnes"], ["2025", "120"])
    alder, year = rows(table(["Port", "Ships", "Cargo"], ["Alder", "3", inner]))
    assert (alder.headers[1], alder.texts[1]) == ("Ships", "3")
    assert (year.caption, year.headers, year.texts) == (
        "Alder",
        ("Year", "Tonnes"),
        ("2025", "120"),
    )


def test_the_title_of_a_framed_aside_ends_with_its_frame():
    aside = table([bold("In brief") + PROSE])
    assert paths(bold("Money"), aside, PROSE) == ["Money › In brief", "Money"]


def test_a_table_that_only_lays_out_the_page_keeps_its_headings():
    sides = (styled("berschrift1", name) + PROSE for name in ("Refunds", "Deposits"))
    assert paths(table(list(sides))) == ["Refunds", "Deposits"]
