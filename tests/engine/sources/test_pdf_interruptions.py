"""What stands within a PDF's figures, sentences and columns, and is no part of them."""

import pytest

from tests.drawn_pdfs import PROSE, at, cells, drawn, mixed, passage_with, text_of

BOLD = "Helvetica-Bold"
CUT = "Over the same period the catch of herring in the bay fell by"


@pytest.mark.parametrize("rise", [0, 1.2])
def test_a_smaller_digit_is_no_part_of_the_figure_before_it(rise):
    line = mixed(700, "The deposit is $1,250", ("2", 7, rise), " for each flat.")
    text = text_of([line, at(60, "2 It is paid back.", size=8)])
    assert text == "The deposit is $1,250 for each flat. [Footnote: It is paid back.]"


@pytest.mark.parametrize("header", [["Fisheries Bulletin, page 2"], ["Ms Alma Reed", "Page 2"]])
def test_a_header_in_the_body_s_type_stays_out_of_the_sentence(header):
    text = text_of([at(200, *PROSE, CUT)], [at(780, *header), at(720, "37 per cent.", *PROSE)])
    assert "fell by 37 per cent." in text
    assert header[0] in text


@pytest.mark.parametrize(
    ("y", "titles"), [(770, ["Article 1", "Article 2", "Article 3"]), (795, ["Oak", "Elm", "Ash"])]
)
def test_a_bold_heading_at_the_top_of_each_page_is_no_running_header(y, titles):
    pages = [
        [at(y, title, font=BOLD), at(y - 28, *PROSE, f"It lasts {years} years.")]
        for title, years in zip(titles, (4, 7, 9), strict=True)
    ]
    assert passage_with(drawn(*pages), "7 years").heading == titles[1]


def test_a_bold_running_header_close_to_the_body_is_left_out():
    pages = [[at(780, f"Coastal Notes {n}", font=BOLD), at(752, *PROSE)] for n in (162, 163, 164)]
    assert "Coastal" not in text_of(*pages)


def test_the_only_line_number_of_a_short_page_is_left_out():
    body = at(760, *PROSE, CUT, "37 per cent.")
    assert text_of([body, at(704, "5", x=45, size=8)]) == text_of([body])


@pytest.mark.parametrize(("y", "size"), [(40, 24), (795, 11)])
def test_a_slide_s_number_is_left_out(y, size):
    titles = ["Aims", "Costs", "Risks"]
    slides = [[at(778, title, size=30), at(700, *PROSE)] for title in titles]
    numbered = [[*one, at(y, str(n), x=540, size=size)] for n, one in enumerate(slides, 1)]
    assert text_of(*numbered) == text_of(*slides)


def test_a_narrow_table_parts_two_blocks_of_columns():
    def block(y, place):
        left = [f"The {place} reservoir was drained", *["and then it stayed empty for weeks"] * 3]
        right = [*["while the crew walked along the dam"] * 3, f"to the {place} gate."]
        return [at(y, *left), at(y, *right, x=320)]

    table = cells(690, [("Port", "Ships"), ("Aden", "12"), ("Goa", "7")], (72, 130))
    text = text_of([*block(760, "north"), *table, *block(634, "south")])
    places = [text.index(words) for words in ("north gate", "Aden", "south reservoir")]
    assert places == sorted(places)


def test_a_lone_amount_at_the_right_is_no_line_number():
    assert "45" in text_of([at(760, *PROSE, CUT, "Total"), at(704, "45", x=540)])
