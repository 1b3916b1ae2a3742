"""What a PDF's codes, lines and strokes show of its hyphens, weights and cells."""

import pytest

from engine.sources.readers.hyphens import Joiner
from tests.drawn_pdfs import PROSE, at, cells, drawn, passage_with, read, text_of, typeset


def test_a_page_that_moves_long_words_down_whole_keeps_a_compound_s_hyphen():
    lines = [
        "The board met in March to review its decision-",
        "making, and then it asked two of the",
        "inspectors for their notes on the old harbour.",
    ]
    assert "decision-making" in text_of([at(700, *lines)])


def test_only_a_hyphen_that_the_typesetter_marks_as_its_own_is_dropped():
    words = "It is a plan of the government-backed trust for a much peer-reviewed plan."
    source = (
        f'#set text(hyphenate: true)\n#set par(linebreaks: "simple")\n#box(width: 52mm)[{words}]'
    )
    assert read(typeset(source)).text == words


def test_a_font_that_has_one_code_for_all_hyphens_marks_no_breaks():
    joiner = Joiner("A cost\u2010benefit study, 10-20 pages, and a cost\u2010\nbenefit table")
    assert joiner.joined("a cost\u2010", "benefit") == "a cost\u2010benefit"


def test_an_address_that_is_cut_after_its_scheme_is_whole():
    assert Joiner("").joined("See https://", "example.org") == "See https://example.org"


def with_nameless_fonts(*lines):
    """Each line has a font, F1 or F2, whose one letter is an upright stroke of its own width."""

    def font(glyph):
        return (
            "<</Type/Font/Subtype/Type3/FontBBox[0 0 600 700]/FontMatrix[.001 0 0 .001 0 0]"
            "/FirstChar 76/LastChar 76/Widths[600]/Encoding<</Differences[76/L]>>/ToUnicode 7 0 R"
            f"/CharProcs<</L {glyph} 0 R>>>>"
        )

    def stream(text):
        return f"<</Length {len(text)}>>stream\n{text}\nendstream"

    shown = (f"BT/{f} 11 Tf 72 {700 - 30 * n} Td({t})Tj ET" for n, (f, t) in enumerate(lines))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        f"/Resources<</Font<</F1{font(5)}/F2{font(6)}>>>>>>",
        stream("\n".join(shown)),
        *(stream(f"600 0 0 0 600 700 d1 100 0 {width} 700 re f") for width in (90, 170)),
        stream("1 beginbfchar <4C> <004C> endbfchar"),
    ]
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


@pytest.mark.parametrize(("font", "heading"), [("F2", "LLL"), ("F1", "")])
def test_a_font_without_a_name_is_bold_if_its_strokes_are_wide(font, heading):
    data = with_nameless_fonts((font, "LLL"), ("F1", "L" * 40), ("F1", "L" * 30))
    assert passage_with(data, "L" * 30).heading == heading


def test_what_is_cut_off_at_a_cell_s_edge_is_not_read():
    def cell(canvas):
        frame = canvas.beginPath()
        frame.rect(70, 690, 85, 30)
        canvas.clipPath(frame, stroke=0)
        at(700, "Paid for bills 133, 134, 135 and 136 in May")(canvas)

    assert text_of([cell, at(700, "26406", x=168), at(700, "0", x=300)]) == (
        "Paid for bills 133, | 26406 | 0"
    )


def test_titles_that_count_up_are_no_running_header():
    pages = ([at(800, f"Results {year}"), at(700, *PROSE)] for year in (2024, 2025))
    text = text_of(*pages)
    assert "Results 2024" in text
    assert "Results 2025" in text


def test_a_name_with_the_page_s_number_is_a_running_header():
    assert "Smith" not in text_of(*([at(800, f"Smith {n}"), at(700, *PROSE)] for n in (1, 2)))


def test_a_filled_square_is_told_from_an_empty_one():
    def squares(canvas):
        canvas.rect(72, 699, 9, 9)
        canvas.rect(122, 699, 9, 9, fill=1)

    assert text_of([squares, at(700, "Insured", x=84), at(700, "Not", x=134)]) == "□ Insured ■ Not"


def test_a_font_s_own_raised_letter_is_marked_after_a_figure():
    text = read(typeset("It is 10#super[n] g on the 1#super[st] day.")).text
    assert text == "It is 10^n g on the 1st day."


def test_a_space_before_larger_type_is_kept():
    assert read(typeset("It costs #text(22pt)[\\$19] a crate.")).text == "It costs $19 a crate."


def test_a_first_row_close_under_its_headers_is_no_part_of_them():
    page = [
        *cells(700, [("Room", "Film", "Shows", "Rate"), ("A", "Tides", "12", "$250")], step=12),
        *cells(668, [("B", "Knots", "none", "free"), ("C", "Ropes", "none", "free")], step=20),
    ]
    assert "| A | Tides | 12 | $250 |" in read(drawn(page)).text
