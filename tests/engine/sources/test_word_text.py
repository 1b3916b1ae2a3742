"""The text of a Word file is what its pages show."""

import pytest

from engine.audit.formats import read_report
from engine.errors import Unreadable
from engine.sources.readers import read_document
from engine.sources.readers.numerals import numeral
from tests.word_files import (
    RAISED,
    control,
    docx,
    field,
    level,
    listed,
    note,
    note_mark,
    numbering,
    para,
    run,
    style,
    val,
)

SYMBOL = '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'
LOWERED = val(vertAlign="subscript")
STYLES = "".join(
    [
        style("Up", look=RAISED, kind="character"),
        style("Exponent", base="Up", kind="character"),
        style("Greek", look=SYMBOL, kind="character"),
        style("Gone", look="<w:strike/>", kind="character"),
        style("Remark", look="<w:vanish/>"),
        style("Circle", base="Circle"),
    ]
)
CHOICES = val(result=1) + val(listEntry="monthly") + val(listEntry="yearly")
CLAUSES = numbering(level(0, "%1", start=7), level(1, "%1.%2"), level(2, "(%3)", "lowerLetter"))


def lines(*body, **parts):
    return read_document("a.docx", docx(*body, **parts)).text.split("\n\n")


def labels(items, rules):
    body = (para("It is so.", look=listed(*item)) for item in items)
    return [line.removesuffix(" It is so.") for line in lines(*body, numbering=rules)]


@pytest.mark.parametrize(
    ("middle", "read"),
    [
        (run("10") + run("–", RAISED) + run("1", RAISED) + run("2", RAISED), "10^-12"),
        (run("10") + run("6", val(rStyle="Exponent")), "10^6"),
        (run("10") + run("6", val(position=6)), "10^6"),
        (run("10") + run("6", val(position=1)), "106"),
        (run("10") + run("6", val(rStyle="Up", vertAlign="baseline")), "106"),
        (run("101") + run("2", LOWERED), "101_2"),
        (run("CO") + run("2", LOWERED), "CO2"),
        (run("1") + run("st", RAISED), "1st"),
        (run("50 ") + run("m", SYMBOL) + run("g"), "50 µg"),
        (run("\uf0b3", val(rStyle="Greek")) + run("5"), "≥5"),
        (field('SYMBOL 109 \\f "Symbol" \\s 10') + run("g"), "µg"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "☑"),
        (run("9", val(rStyle="Gone")) + run("5"), "5"),
        (f"<w:moveFrom>{run('9')}</w:moveFrom><w:moveTo>{run('5')}</w:moveTo>", "5"),
        (run("5", f"<w:rPrChange><w:rPr>{RAISED}<w:strike/></w:rPr></w:rPrChange>"), "5"),
        (field("REF total", run("5")), "5"),
        (field(field("MERGEFIELD size", run("9")), run("5")), "5"),
        (f'<w:fldSimple w:instr="SEQ Table">{run("5")}</w:fldSimple>', "5"),
        (field("FORMTEXT", run("5"), "<w:textInput/>"), "5"),
        (field("FORMDROPDOWN", settings=f"<w:ddList>{CHOICES}</w:ddList>"), "yearly"),
        (field("FORMCHECKBOX", "", f"<w:checkBox>{val(default=0)}<w:checked/></w:checkBox>"), "☒"),
        (field("FORMCHECKBOX", "", f"<w:checkBox>{val(default=1, checked=0)}</w:checkBox>"), "☐"),
        (control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("þ")), "☒"),
        (control("<w:showingPlcHdr/>", run("Enter 0")) + control("<w:text/>", run("5")), "5"),
        (
            f"<w:r><w:ruby><w:rt>{run('hàn')}</w:rt><w:rubyBase>{run('汉')}</w:rubyBase></w:ruby></w:r>",
            "汉",
        ),
        ("<w:r><w:t>120</w:t><w:br/><w:t>340</w:t></w:r>", "120; 340"),
    ],
)
def test_runs_read_as_they_look(middle, read):
    assert lines(para("It is ", middle, " here."), styles=STYLES) == [f"It is {read} here."]


def test_a_paragraph_that_its_style_hides_is_left_out():
    body = (
        para("Ask for 900.", look=val(pStyle="Remark")),
        para("Pay 5.", look=val(pStyle="Circle")),
    )
    assert lines(*body, styles=STYLES) == ["Pay 5."]


def test_paragraphs_join_where_the_end_of_one_is_deleted():
    first = para("The fee is not ", look="<w:rPr><w:del/></w:rPr>")
    assert lines(first, para("refunded.")) == ["The fee is not refunded."]


def test_a_field_that_never_ends_hides_no_later_paragraph():
    assert lines(para('<w:r><w:fldChar w:fldCharType="begin"/></w:r>'), para("Pay.")) == ["Pay."]


def test_a_text_box_is_read_once_and_after_its_sentence():
    box = f"<w:pict><v:shape><w:txbxContent>{para('Boxed.')}</w:txbxContent></v:shape></w:pict>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = para("Pay ", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>", "now.")
    assert lines(body) == ["Pay now.", "Boxed."]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_follows_its_own_sentence(kind):
    body = para("It costs $45", note_mark(kind=kind), " a month. It is fast.")
    assert lines(body, **{f"{kind}s": note("Before tax.", kind=kind)}) == [
        "It costs $45 a month. [Footnote: Before tax.] It is fast."
    ]


def test_a_deleted_note_is_left_out():
    body = para("It costs $45.", f"<w:del>{note_mark()}</w:del>")
    assert lines(body, footnotes=note("Before tax.")) == ["It costs $45."]


def test_what_has_no_text_is_named():
    old = '<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>'
    data = docx(para("It is ", old), "<w:altChunk/>", comments="<w:comment/><w:comment/>")
    assert read_document("a.docx", data).notices == (
        "2 comments left out",
        "1 formula in an old format left out",
        "1 embedded file left out",
    )


def test_clauses_are_numbered_and_lower_levels_start_again():
    items = [(0,), (1,), (2,), (2,), (1,), (2,), (0,), (1,)]
    assert labels(items, CLAUSES) == ["7", "7.1", "(a)", "(b)", "7.2", "(a)", "8", "8.1"]


@pytest.mark.parametrize(
    ("override", "read"),
    [("", ["1.", "2.", "3.", "4."]), (val(startOverride=1), ["1.", "2.", "1.", "2."])],
)
def test_a_second_list_counts_on_unless_it_restarts(override, read):
    second = f'<w:lvlOverride w:ilvl="0">{override}</w:lvlOverride>'
    assert (
        labels([(0, 1), (0, 1), (0, 2), (0, 2)], numbering(level(0, "%1."), second=second)) == read
    )


def test_a_level_may_count_on_and_show_the_one_above_in_digits():
    below = level(1, "%1.%2", "decimalZero", more="<w:isLgl/>" + val(lvlRestart=0))
    rules = numbering(level(0, "Article %1", "upperRoman"), below)
    assert labels([(0,), (1,), (0,), (1,)], rules) == ["Article I", "1.01", "Article II", "2.02"]


def test_a_style_numbers_its_paragraphs_unless_one_opts_out():
    rules = numbering(level(0, "%1"), level(1, "%1.%2", more=val(pStyle="Clause")))
    styles = style("Clause", paragraph=f"<w:numPr>{val(numId=1)}</w:numPr>")
    own = val(pStyle="Clause")
    body = para("A.", look=own), para("B.", look=own + listed(0, 0)), para("C.", look=own)
    assert lines(*body, numbering=rules, styles=styles) == ["1.1 A.", "B.", "1.2 C."]


def test_a_deleted_item_gives_up_its_number_and_a_struck_one_keeps_it():
    deleted = para(f"<w:del>{run('A.')}</w:del>", look=f"{listed()}<w:rPr><w:del/></w:rPr>")
    struck = para(run("B.", "<w:strike/>"), look=listed())
    assert lines(deleted, struck, para("C.", look=listed()), numbering=CLAUSES) == ["8 C."]


@pytest.mark.parametrize(
    ("count", "format", "text"),
    [
        (28, "lowerLetter", "bb"),
        (49, "lowerRoman", "xlix"),
        (22, "ordinal", "22nd"),
        (10, "chineseCountingThousand", "十"),
        (21, "chineseCounting", "二十一"),
        (110, "japaneseCounting", "一百一十"),
        (1005, "chineseCountingThousand", "一千零五"),
        (3, "chineseLegalSimplified", "叁"),
        (2, "ideographTraditional", "乙"),
        (3, "decimalEnclosedCircleChinese", "③"),
        (30, "decimalEnclosedCircle", "30"),
    ],
)
def test_a_number_is_written_in_its_format(count, format, text):
    assert numeral(count, format) == text


def test_an_audit_gets_the_numbers_of_references_and_not_those_of_clauses():
    rules = numbering(level(0, "[%1]", start=4), level(1, "%1.%2"))
    claim = para("It is fast.", run("4,5", RAISED), look=listed(1))
    data = docx(para("Speed, 2024.", look=listed()), claim, numbering=rules)
    assert [p.text for p in read_report("a.docx", data)] == ["[4] Speed, 2024.", "It is fast.[4,5]"]


def test_nesting_without_end_is_refused():
    with pytest.raises(Unreadable, match="corrupt"):
        lines(para("<w:ins>" * 500 + run("Deep.") + "</w:ins>" * 500))
