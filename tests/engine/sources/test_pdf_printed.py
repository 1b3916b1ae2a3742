"""Formulas, marks, tables and pictures, the way that typesetters and browsers print them."""

from io import BytesIO

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from engine.backends.pages.formats import read_reply
from engine.errors import Unreadable
from engine.sources.document import Paragraph
from engine.sources.readers import is_document, ocr, read_document
from engine.sources.readers.hyphens import Joiner
from tests.drawn_pdfs import PROSE, at, cells, drawn, mixed, read, text_of, typeset

LETTER = ["The crane lifts at most 18 tonnes.", "Bookings are made two days ahead.", *PROSE[:2]]


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


def with_picture(image):
    def paste(canvas):
        canvas.drawImage(ImageReader(image), 72, 560, 450, 100)

    return drawn([at(700, "The yard opens at six."), paste, at(520, "It closes at nine.")])


def letter():
    page = pypdfium2.PdfDocument(drawn([at(700, *LETTER, step=18)]))[0]
    return page.render(3, crop=(60, 625, 85, 117)).to_pil()


@pytest.mark.parametrize(
    ("formula", "text"),
    [("3 1/4", "3 1/4"), ("(a + b)/2", "(a+b)/2"), ("sqrt(2)", "√2"), ("sqrt(x + 1)", "√(x + 1)")],
)
def test_a_fraction_or_a_root_keeps_its_value(formula, text):
    assert read(typeset(f"Cut it to ${formula}$ inches.")).text == f"Cut it to {text} inches."


def test_an_underlined_figure_above_another_is_no_fraction():
    assert "/" not in read(typeset(r"We sold #underline[120] in May\ We sold 350 in June")).text


def test_a_digit_of_a_power_is_no_footnote_mark():
    text = read(typeset("It costs 45#footnote[Yearly.] in all. It holds $3^12$ files.")).text
    assert text == "It costs 45 in all. [Footnote: Yearly.] It holds 3^12 files."


def test_a_mark_may_follow_a_square_metre():
    line = mixed(700, "It covers 5 m", ("2", 7, 4), ("1", 7.01, 4), ".")
    text = text_of([line, at(670, *PROSE), at(80, "1 Surveyed in May.", size=8)])
    assert text.startswith("It covers 5 m^2. [Footnote: Surveyed in May.]")


def test_a_footer_is_no_part_of_the_footnote_above_it():
    line = mixed(700, "It costs $45", ("1", 7, 4), ".")
    foot = [at(400, "1 Billed yearly.", size=8), at(30, "www.example.org", size=8)]
    assert "[Footnote: Billed yearly.]" in text_of([line, at(670, *PROSE), *foot])


def test_a_figure_that_is_lowered_far_stays_in_its_word():
    assert text_of([mixed(700, "Add H", ("2", 9, -5.5), "O to it.")]) == "Add H2O to it."


def test_a_figure_that_is_wrapped_in_chinese_stays_whole():
    assert Joiner("").joined("费用为12,", "000元。") == "费用为12,000元。"


def test_two_words_that_fill_a_justified_line_stay_in_their_sentence():
    words = "Fuel for boats arrives on alternate Wednesdays throughout the whole of the year."
    lines = words.replace("on ", "on#linebreak(justify: true)").replace(
        "days ", "days#linebreak(justify: true)"
    )
    assert read(typeset(f"#block(width: 140pt)[{lines}]")).text == words


def test_a_header_over_two_narrow_columns_names_both():
    head = "table.cell(rowspan: 2)[Name], table.cell(rowspan: 2)[Quay], "
    head += "table.cell(colspan: 2, align: center)[Charges], [Monthly], [Daily]"
    rows = "[Berth A], [South], [107], [3.75], [Berth B], [East], [114], [4.00]"
    text = read(typeset(f"#table(columns: 4, stroke: none, {head}, {rows})")).text
    assert text.startswith("| Name | Quay | Charges Monthly | Charges Daily |")


def test_headers_may_be_centred_beside_one_that_is_wrapped():
    head = [*cells(693, [["Role", "Duty"]]), at(700, "Reports", "to whom", x=340)]
    rows = cells(
        660, [["Pilot", "Guides ships", "Master"], ["Clerk", "Takes fees", "Board"]], step=26
    )
    assert text_of([*head, *rows]).startswith("| Role | Duty | Reports to whom |")


def test_a_caption_under_a_table_of_words_is_no_row():
    rows = [["Role", "Duty", "Head"], ["Pilot", "Ships", "Master"], ["Clerk", "Fees", "Board"]]
    text = text_of([*cells(700, rows), at(648, "Table 1: Roles", x=215)])
    assert text.endswith("| Clerk | Fees | Board |\n\nTable 1: Roles")


def test_round_buttons_show_which_is_chosen():
    def buttons(canvas):
        canvas.circle(77, 704, 5)
        canvas.circle(177, 704, 5)
        canvas.circle(177, 704, 3, stroke=0, fill=1)

    text = text_of([buttons, at(700, "Yearly", x=87), at(700, "Monthly", x=187)])
    assert text == "☐ Yearly | ☒ Monthly"


def test_without_ocr_a_picture_of_text_among_other_text_is_named(no_ocr):
    document = read(with_picture(letter()))
    assert document.notices == (f"page 1 is partly scanned (a picture of text); {ocr.MISSING}",)
    assert document.text == "The yard opens at six.\n\nIt closes at nine."


def test_a_picture_of_text_is_read_where_it_stands(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "recognised", lambda image: [Paragraph("Cranes", 1)])
    document = read(with_picture(letter()))
    assert document.text == "The yard opens at six.\n\nCranes\n\nIt closes at nine."
    assert (document.ocr_pages, document.notices, document.blocks[-1].heading) == ((1,), (), "")


def test_a_photograph_is_not_named(no_ocr):
    assert read(with_picture(Image.effect_noise((450, 100), 90))).notices == ()


def test_a_gif_is_a_picture_that_may_hold_text(no_ocr):
    letter().save(file := BytesIO(), "GIF")
    with pytest.raises(Unreadable, match="may be scanned text"):
        read_document("a.gif", file.getvalue())


def test_a_heic_file_in_a_folder_is_not_passed_over():
    assert is_document("IMG_1.HEIC")


def test_of_a_fetched_file_ocr_reads_two_pages_and_the_others_are_named(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "recognised", lambda image: [Paragraph("Cranes")])
    scan = [lambda canvas: canvas.drawImage(ImageReader(letter()), 0, 0, 595, 842)]
    document = read_reply("application/pdf", drawn([at(700, *PROSE)], *[scan] * 4))
    assert document.ocr_pages == (2, 3)
    assert document.notices == ("pages 4-5 are scanned; upload the file to have it all read",)
