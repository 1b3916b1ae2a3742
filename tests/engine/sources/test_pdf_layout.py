"""A PDF's reading order, paragraphs and sections."""

import pytest

from engine.values import TextKind
from tests.drawn_pdfs import PROSE, at, cells, drawn, passage_with, read, text_of, typeset

PLACES = ["north", "south", "east", "west", "inner", "outer"]
BOLD = "Helvetica-Bold"


def book(margin):
    """A sentence runs over each page break."""
    return [
        [
            *margin(number),
            at(760, f"{number + 10} metres on the {place} side.", *PROSE),
            at(690, f"In a decade the {place} dune moved by"),
        ]
        for number, place in enumerate(PLACES)
    ]


@pytest.mark.parametrize(
    "margin",
    [
        lambda n: [at(810, f"Coastal Notes 14 {162 + n}", size=8)],
        lambda n: [at(810, f"{162 + n} Ann Smith" if n % 2 else f"Coastal Notes {162 + n}")],
        lambda n: [at(810, f"The {PLACES[n]} coast"), at(810, str(162 + n), x=500)],
        lambda n: [at(40, "Coastal Notes", f"Page {n + 3} of 9", size=9, step=11)],
        lambda n: [at(110, ["iii", "iv", "v", "vi", "vii", "viii"][n], x=300)],
        lambda n: [at(40, f"- {n + 1} -", x=300), at(815, "Coastal Notes", font=BOLD)],
        lambda n: [lambda c: (c.rotate(90), c.drawString(300, -30, "Coastal Notes"))],
        lambda n: [lambda c: (c.rotate(45), c.setFontSize(60), c.drawString(400, 0, "DRAFT"))],
    ],
)
def test_running_headers_and_footers_are_left_out(margin):
    assert text_of(*book(margin)) == text_of(*book(lambda n: []))


@pytest.mark.parametrize("line", ["$45", "120.", "-12", "12%", "4 The same note."])
def test_a_figure_or_a_note_at_the_foot_of_a_page_is_no_footer(line):
    page = [at(760, *PROSE), at(100, line)]
    assert line in text_of(
        page, [at(760, *PROSE), at(100, line.replace("4 ", "5 ") * (line[0] == "4"))]
    )


def test_a_question_heads_its_answer():
    data = drawn(
        [at(760, "How long are logs kept?", "For 30 days.", "Is it free?", "No.", step=25)]
    )
    assert passage_with(data, "30 days").heading == "How long are logs kept?"


def test_a_header_that_only_one_page_has_stays_out_of_the_sentence():
    text = text_of(*book(lambda n: [at(810, "Coastal Notes", size=8)] * (n == 1)))
    assert "north dune moved by 11 metres" in text
    assert "Coastal Notes" in text


@pytest.mark.parametrize(("x", "every"), [(40, 1), (540, 1), (40, 5)])
def test_line_numbers_are_left_out(x, every):
    numbers = [str(n) * (n % every == 0) for n in range(1, 13)]
    body = at(760, *PROSE * 4)
    assert text_of([body, at(760, *numbers, x=x, size=8)]) == text_of([body])


def test_the_numbers_of_a_table_s_rows_are_no_line_numbers():
    rows = [("Rank", "Port", "Ships"), *((str(n), f"Port {n}", str(900 - n)) for n in range(1, 20))]
    assert "| 7 | Port 7 | 893 |" in text_of(cells(700, rows))


LEFT = [
    "The north reservoir was drained",
    "in April and then stayed empty",
    "for nine weeks, as the crew had",
]
RIGHT = [
    "planned. The south canal was then",
    "widened at a cost of two million",
    "crowns by the same crew.",
]


@pytest.mark.parametrize(
    "columns",
    [
        cells(700, list(zip(LEFT, RIGHT, strict=True)), (72, 260)),
        [at(700, *RIGHT, x=260), at(700, *LEFT)],
    ],
)
def test_columns_are_read_one_after_the_other_however_they_were_drawn(columns):
    text = text_of([at(760, *PROSE), *columns, at(620, *PROSE)])
    assert text.split("\n\n") == [" ".join(PROSE), " ".join(LEFT + RIGHT), " ".join(PROSE)]


def test_three_typeset_columns_keep_their_words_in_order():
    words = " ".join(
        f"The {place} harbour administration counted {n} boats."
        for n in range(20)
        for place in PLACES
    )
    assert (
        read(typeset(f"#set page(columns: 3)\n#set par(justify: true)\n{words}")).text.split()
        == words.split()
    )


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_turned_text_is_read_as_upright_text(degrees):
    def turned(canvas):
        canvas.translate(300, 420)
        canvas.rotate(degrees)
        at(0, *PROSE, x=-200)(canvas)

    assert text_of([turned]) == " ".join(PROSE)


def test_an_indent_or_a_bullet_starts_a_paragraph():
    page = [at(760, *PROSE), at(718, PROSE[0], x=90), at(704, *PROSE[1:], "• tea", "• rice")]
    assert text_of(page).split("\n\n") == [" ".join(PROSE), " ".join(PROSE), "• tea", "• rice"]


def sections(top, second):
    return [
        at(780, "1 Bridges", **top),
        at(750, *PROSE),
        at(690, "1.1 Timber", **second),
        at(665, "Warning", font=BOLD),
        at(645, "They are inspected every 18 months."),
    ]


@pytest.mark.parametrize(
    ("top", "second"), [({"size": 16}, {"size": 13}), ({"font": BOLD}, {"font": BOLD})]
)
def test_headings_come_from_their_type_and_a_warning_is_none(top, second):
    assert (
        passage_with(drawn(sections(top, second)), "18 months").heading == "1 Bridges › 1.1 Timber"
    )


def test_headings_come_from_the_outline():
    def outline(canvas):
        for level, title in enumerate(["Bridges", "Timber"]):
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title, level)

    data = drawn([*sections({}, {}), outline])
    assert passage_with(data, "18 months").heading == "1 Bridges › 1.1 Timber"


def test_headings_come_from_tags():
    plain = '#set heading(bookmarked: false)\n#show heading: set text(11pt, weight: "regular")'
    data = typeset(f"{plain}\n= Bridges\n== Timber\nThey are inspected every 18 months.")
    assert passage_with(data, "18 months").heading == "Bridges › Timber"


def test_a_term_heads_its_definition_and_no_more():
    data = drawn([at(700, "Quota"), at(686, "The most that is stored.", x=100), at(650, *PROSE)])
    assert [passage_with(data, words).heading for words in ("stored", "crew")] == ["Quota", ""]


def test_code_is_marked_and_keeps_its_indents():
    text = text_of([at(760, *PROSE), at(700, "def fee(n):", "    return  n", font="Courier")])
    assert text.endswith("```\ndef fee(n):\n    return  n\n```")


@pytest.mark.parametrize(
    "lines",
    [
        ["Contents", *(f"The {place} quay {'.' * 60} {n + 2}" for n, place in enumerate(PLACES))],
        ["Index", *(f"{place} quay, {n + 2}, 14" for n, place in enumerate(PLACES))],
    ],
)
def test_contents_and_indexes_are_navigation(lines):
    assert passage_with(drawn([at(760, *lines)]), "south").kind == TextKind.NAVIGATION


def test_a_list_of_prices_with_leaders_is_content():
    lines = [f"The {place} quay {'.' * 60} {10 * n + 20}" for n, place in enumerate(PLACES)]
    assert passage_with(drawn([at(760, *lines)]), "south").kind == TextKind.TEXT
