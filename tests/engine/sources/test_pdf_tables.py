"""A PDF's rows keep their headers, whatever the cells hold and however the table is drawn."""

from io import BytesIO

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from engine.evidence.tables.rows import rows_of
from engine.sources.passages import cut_passages
from tests.drawn_pdfs import PROSE, at, cells, drawn, read, text_of, typeset

HEADERS = ("Effect", "Adults", "Children")
LONG = "Not known in patients who were treated for years"
WORDS = [
    (f"Effect {n}", ("Common", LONG, "Rare")[n % 3], ("Rare", "Common")[n % 2]) for n in range(70)
]
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
LEVEL_RULES = [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")]
BODY = getSampleStyleSheet()["BodyText"]


def flowed(*parts):
    SimpleDocTemplate(buffer := BytesIO()).build(list(parts))
    return buffer.getvalue()


def wrapped(rows, **options):
    return Table(
        [[Paragraph(text, BODY) for text in row] for row in rows], [110] * len(rows[0]), **options
    )


def rows_in(data):
    return [row for passage in cut_passages(read(data), 1) for row in rows_of(passage)]


@pytest.mark.parametrize("repeated", [0, 1])
@pytest.mark.parametrize("place", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("rules", [GRID, LEVEL_RULES, []], ids=["grid", "level", "none"])
def test_a_table_of_words_keeps_its_rows_and_headers_over_several_pages(rules, place, repeated):
    style = [*rules, ("VALIGN", (0, 0), (-1, -1), place)]
    found = rows_in(flowed(wrapped([HEADERS, *WORDS], style=style, repeatRows=repeated)))
    assert [row.texts for row in found] == WORDS
    assert {row.headers for row in found} == {HEADERS}
    assert found[-1].quote.page == 3


@pytest.mark.parametrize("rules", [GRID, []], ids=["grid", "none"])
def test_a_header_of_several_lines_is_one_name(rules):
    headers = (
        "Effect",
        "Adults who took it for more than a year",
        "Children under twelve years of age",
    )
    found = rows_in(flowed(wrapped([headers, *WORDS[:6]], style=rules)))
    assert [(row.headers, row.texts) for row in found] == [(headers, row) for row in WORDS[:6]]


@pytest.mark.parametrize("rules", [GRID, []], ids=["grid", "none"])
def test_a_header_over_two_columns_names_both(rules):
    rows = [("", "Age of the patient in the trial", ""), HEADERS, *[("Rash", "Rare", "Common")] * 3]
    style = [*rules, ("SPAN", (1, 0), (2, 0)), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    last = rows_in(flowed(Table(rows, [90] * 3, style=style)))[-1]
    assert last.headers[1:] == tuple(
        f"Age of the patient in the trial {name}" for name in HEADERS[1:]
    )


def test_a_cell_merged_downwards_stands_in_each_row():
    rows = [("Region", "Port", "Fee"), ("North", "Oslo", "5"), ("", "Bergen", "6")]
    last = rows_in(flowed(Table(rows, style=[*GRID, ("SPAN", (0, 1), (0, 2))])))[-1]
    assert last.texts == ("North", "Bergen", "6")


def test_rows_between_two_rules_are_told_apart():
    rows = [("Port", "2025", "2024"), ("Oslo", "5", "6"), ("Rome", "7", "8"), ("Riga", "", "9")]
    style = [("BOX", (0, 0), (-1, -1), 1, "black"), ("GRID", (0, 0), (-1, 0), 1, "black")]
    style += [("LINEAFTER", (0, 0), (-1, -1), 1, "black")]
    assert [row.texts for row in rows_in(flowed(Table(rows, style=style)))] == rows[1:]


def test_a_table_with_words_and_figures_loses_no_row_to_its_headers():
    rows = [("Plan", "Seats", "Support"), ("Free", "None", "Forum"), ("Solo", "One", "Email")]
    rows += [("Team", "25", "Phone"), ("Firm", "500", "Phone")]
    assert [row.texts for row in rows_in(drawn(cells(700, rows)))] == rows[1:]


@pytest.mark.parametrize("rules", [GRID, []], ids=["grid", "none"])
def test_labels_with_their_values_get_no_headers(rules):
    data = flowed(
        Table([("Name", "Heron"), ("Port", "Oslo"), ("Flag", "Norway")], [90, 90], style=rules)
    )
    assert not rows_in(data)
    assert "Port | Oslo" in read(data).text


def test_a_sideways_table_is_read_beside_upright_text():
    def turned(canvas):
        canvas.rotate(90)
        for draw in cells(
            -300, [("Port", "Ships", "Cranes"), ("Oslo", "5", "6"), ("Rome", "7", "8")]
        ):
            draw(canvas)

    assert "| Rome | 7 | 8 |" in text_of([at(780, *PROSE), turned])


def test_a_mark_in_a_cell_leaves_the_value_clean_and_its_note_with_the_table():
    table = (
        "#table(columns: 3, [Port], [Ships], [Cranes], [Oslo], [120#footnote[At high tide.]], [6])"
    )
    text = read(typeset(f"{table}\n{' '.join(PROSE)}")).text
    assert "| Oslo | 120^1 | 6 |\n\n^1 At high tide." in text


def test_a_caption_under_a_table_is_its_own():
    figure = (
        "#figure(table(columns: 3, [Port], [Ships], [Cranes], [Oslo], [5], [6]), caption: [{}])\n"
    )
    found = rows_in(typeset(figure.format("In May") + figure.format("In June")))
    assert [row.caption for row in found] == ["Table 1: In May", "Table 2: In June"]


def test_a_sentence_goes_on_past_a_table_at_the_top_of_the_next_page():
    second = [
        *cells(760, [HEADERS, *[("Rash", "Rare", "Common")] * 2]),
        at(680, "more than a year."),
    ]
    assert "lasted for more than a year." in text_of(
        [at(700, *PROSE[:2], "trial lasted for")], second
    )
