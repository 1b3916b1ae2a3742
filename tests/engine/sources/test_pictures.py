import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from engine.errors import Unreadable
from engine.sources.readers import ocr, read_document
from engine.sources.readers.ocr_columns import Box
from engine.sources.readers.ocr_layout import paragraphs_of
from engine.sources.readers.picture_files import pages_of
from tests.pictures import photograph, picture_of, saved

RENT = "The rent is 950 euros."


def box(text, left, line, size=20):
    return Box(left, left + 10 * len(text), 25 * line, 22, text, size, stroke=2)


def texts(*boxes):
    return [paragraph.text for paragraph in paragraphs_of(boxes)]


def test_each_page_is_read_whichever_way_it_lies_and_an_empty_one_is_named():
    first, last = (picture_of(RENT).rotate(angle, expand=True) for angle in (90, 180))
    scan = saved(first, "TIFF", save_all=True, append_images=[photograph(), last])
    document = read_document("a.tif", scan)
    assert document.text == f"{RENT}\n\n{RENT}"
    assert (document.ocr_pages, document.notices) == ((1, 3), ("OCR found no text on page 2",))


def test_a_raised_digit_does_not_join_its_figure():
    picture = picture_of("The plan costs $45")
    end = 21 + ImageFont.load_default(30).getlength("The plan costs $45")
    ImageDraw.Draw(picture).text((end, 23), "2", "black", ImageFont.load_default(21))
    assert read_document("a.png", saved(picture)).text == "The plan costs $45^2"


@pytest.mark.parametrize(
    ("before", "mark", "after"),
    [("It rose by 12%", "4", " in May"), ("It costs $45", "a", " a month"), ("10", "6", " cells")],
)
def test_a_mark_is_read_apart_from_its_line(before, mark, after):
    picture, font = picture_of(before), ImageFont.load_default(30)
    end = 21 + font.getlength(before)
    ImageDraw.Draw(picture).text((end, 22), mark, "black", ImageFont.load_default(21))
    ImageDraw.Draw(picture).text((end + 12, 25), after, "black", font)
    assert read_document("a.png", saved(picture)).text == f"{before}^{mark}{after}"


def test_signs_above_the_line_are_no_marks():
    text = 'It is 45°, 12% and 11" wide'
    assert read_document("a.png", saved(picture_of(text))).text == text


def test_without_the_extra_a_refusal_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    with pytest.raises(Unreadable, match=r"scanned.*pip install 'deepthink\[ocr\]'"):
        read_document("a.png", saved(picture_of(RENT)))


@pytest.mark.parametrize("ink", ["black", "white"])
def test_print_on_a_transparent_ground_stays_visible(ink):
    [page] = pages_of(
        saved(picture_of(RENT, f"#{'fff' if ink == 'white' else '000'}0", ink, "RGBA"))
    )
    assert page.getextrema() == (0, 255)


def test_a_scan_of_sixteen_bits_keeps_its_greys():
    [page] = pages_of(saved(Image.fromarray(np.array([[13107, 65535]], np.uint16))))
    assert page.getextrema() == (51, 255)


def test_a_photograph_is_turned_as_its_camera_says():
    exif = Image.Exif()
    exif[274] = 6
    [page] = pages_of(saved(picture_of(RENT), "JPEG", exif=exif))
    assert page.size == (90, 420)


def test_a_cut_or_huge_picture_is_refused():
    with pytest.raises(Unreadable, match="corrupt"):
        read_document("a.png", saved(picture_of(RENT))[:900])
    header = bytearray(saved(Image.new("1", (1, 1)), "BMP"))
    header[18:26] = (13_000).to_bytes(4, "little") * 2
    with pytest.raises(Unreadable, match="150 million pixels"):
        read_document("a.bmp", bytes(header))


def test_a_sentence_runs_from_one_column_into_the_next():
    left = [
        box("The tenant pays the rent on the", 0, 2),
        box("first day of each month by trans-", 0, 3),
    ]
    right = [box("fer to the account that is named", 360, 2), box("below.", 360, 3)]
    assert texts(*right, *left, box("Lease", 300, 0, size=40)) == [
        "Lease",
        "The tenant pays the rent on the first day of each month by transfer to the account "
        "that is named below.",
    ]


def test_larger_type_is_a_heading():
    paragraphs = paragraphs_of([box("Lease", 0, 0, size=40), box(RENT, 0, 2)])
    assert [paragraph.level for paragraph in paragraphs] == [1, 0]


def test_chinese_lines_are_joined_without_a_space():
    upper, lower = "客户须在每月五日之前付清费用，逾期未付的港", "口有权暂停服务。"
    assert texts(box(upper, 0, 0), box(lower, 0, 1)) == [upper + lower]


def test_figures_in_columns_are_rows_under_their_headers():
    rows = [("Region", "2024", "2025"), ("North", "1,200", "1,350"), ("South", "70", "45")]
    boxes = [
        box(text, 200 * n, line) for line, row in enumerate(rows) for n, text in enumerate(row)
    ]
    last = paragraphs_of(boxes)[-1]
    assert last.text == "| South | 70 | 45 |"
    assert "Region | 2024 | 2025" in last.lead


def test_line_numbers_stay_out_of_the_sentences():
    words = "and the witness went on to say"
    boxes = [one for n in range(1, 13) for one in (box(str(n), 0, n), box(words, 80, n))]
    assert texts(*boxes) == [" ".join([words] * 12)]


def test_a_typewriter_s_spaces_make_no_table():
    rows = [("Pay", "the", "fee."), ("Ask", "for", "Ann.")]
    boxes = [
        box(word, 48 * n, 3 * line) for line, row in enumerate(rows) for n, word in enumerate(row)
    ]
    assert texts(*boxes) == ["Pay the fee.", "Ask for Ann."]
