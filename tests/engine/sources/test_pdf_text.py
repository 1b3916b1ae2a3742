"""What a PDF's page shows is what is read."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from engine.errors import Unreadable
from engine.sources.document import Paragraph
from engine.sources.passages import page_at
from engine.sources.readers import ocr
from tests.drawn_pdfs import PROSE, at, drawn, mixed, read, text_of, typeset


def up(text):
    return text, 7, 4


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["It costs $45", up("1"), " a month."], "It costs $45^1 a month."),
        (["It costs $45", ("1", 11, 4), " a month."], "It costs $45^1 a month."),
        (["It is 3 x 10", up("-6"), " m."], "It is 3 x 10^-6 m."),
        (["It emits CO", ("2", 7, -2), " in May."], "It emits CO2 in May."),
        (["It is 101", ("2", 7, -2), " in all."], "It is 101_2 in all."),
        (["On the 21", up("st"), " of May."], "On the 21st of May."),
        (["It was shown.", up("3, 4"), " Later not."], "It was shown.^(3, 4) Later not."),
    ],
)
def test_raised_and_lowered_text_does_not_change_a_figure(runs, text):
    assert text_of([mixed(700, *runs)]) == text


def test_a_font_s_own_raised_figures_are_marked():
    assert (
        read(typeset("It is 10#super[-3] g or 12#super[4] t.")).text == "It is 10^-3 g or 12^4 t."
    )


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        (up("1"), mixed(80, "1 Before tax.", size=8)),
        (up("1"), mixed(80, ("1", 6, 3), "Before tax.", size=8)),
        (up("a"), mixed(80, up("a"), " Before tax.")),
        ("*", mixed(80, "* Before tax.", size=9)),
        ("¹", mixed(80, "¹ Before tax.", size=9)),
    ],
)
def test_a_footnote_follows_its_sentence(mark, note):
    page = [at(760, *PROSE), mixed(700, "It costs $45", mark, " a month. It is paid in May."), note]
    assert text_of(page).endswith(
        "It costs $45 a month. [Footnote: Before tax.] It is paid in May."
    )


def test_a_power_does_not_take_the_footnote_of_its_number():
    line = mixed(700, "It has 40 m", up("2"), " of floor. It costs $45", up("2"), " a day.")
    text = text_of([line, at(80, "2 Before tax.", size=8)])
    assert text == "It has 40 m^2 of floor. It costs $45 a day. [Footnote: Before tax.]"


def test_a_footnote_that_runs_on_to_the_next_page_stays_whole():
    first = [at(760, *PROSE), mixed(700, "It costs $45.", up("1")), at(80, "1 Before the", size=8)]
    text = text_of(first, [at(760, *PROSE), at(80, "harbour tax.", size=8)])
    assert "$45. [Footnote: Before the harbour tax.]" in text


def test_a_note_without_a_mark_stays_out_of_the_sentence_and_on_its_page():
    first = [at(760, *PROSE), at(700, "The board raised the toll to"), at(80, "4 See it.", size=8)]
    document = read(drawn(first, [at(760, "15 crowns for a lorry.")]))
    assert "toll to 15 crowns" in document.text
    pages = [
        page_at(document.page_starts, document.text.index(one)) for one in ("See", "toll", "15")
    ]
    assert pages == [1, 1, 2]


def test_a_symbol_font_reads_as_it_is_drawn():
    assert text_of(
        [at(700, "Take 50"), at(700, "μ", x=114, font="Symbol"), at(700, "g.", x=120.3)]
    ) in (
        "Take 50 µg.",
        "Take 50 μg.",
    )


def unpainted(canvas):
    line = canvas.beginText(72, 600)
    line.setTextRenderMode(3)
    line.textOut("The fee is 9.")
    canvas.drawText(line)


def clear(canvas):
    canvas.setFillAlpha(0)
    canvas.drawString(72, 600, "The fee is 9.")


def box(colour):
    def draw(canvas):
        canvas.setFillColor(colour)
        canvas.rect(60, 590, 200, 30, stroke=0, fill=1)

    return draw


@pytest.mark.parametrize(
    "hidden",
    [
        [unpainted],
        [clear],
        [at(600, "The fee is 9.", colour="white")],
        [at(700, "The fee is 9.", colour="white")],
        [box("navy"), at(600, "The fee is 9.", colour="navy")],
        [at(600, "The fee is 9."), box("black")],
        [at(600, "The fee is 9.", x=900)],
        [at(600, "The fee is 9.", size=0.5)],
        [at(600, "The fee is 9."), lambda canvas: canvas.line(72, 603, 133, 603)],
    ],
)
def test_hidden_or_struck_text_is_left_out(hidden):
    assert text_of([*hidden, at(700, "It is free.")]) == "It is free."


@pytest.mark.parametrize(
    "shown",
    [
        [box("navy"), at(600, "The fee is 9.", colour="white")],
        [at(600, "The fee is 9."), lambda canvas: canvas.line(72, 598, 133, 598)],
        [at(600, "The fee is 9."), lambda canvas: canvas.line(30, 603, 500, 603)],
    ],
)
def test_light_underlined_or_crossed_text_is_kept(shown):
    assert text_of(shown) == "The fee is 9."


def test_a_struck_figure_leaves_the_rest_of_its_sentence():
    left, right = (72 + stringWidth(text, "Helvetica", 11) for text in ("Pay in ", "Pay in 30"))
    page = [at(600, "Pay in 30 10 days."), lambda canvas: canvas.line(left, 603, right, 603)]
    assert text_of(page) == "Pay in 10 days."


def test_a_form_s_values_stand_by_their_labels():
    def fields(canvas):
        form = canvas.acroForm
        form.textfield(name="length", value="11.4", x=200, y=694, height=20)
        form.choice(
            name="port", value="o", options=[("Oslo", "o"), ("Rome", "r")], x=200, y=654, height=20
        )
        form.checkbox(name="insured", checked=True, x=200, y=616, size=14)
        form.textfield(name="pin", value="1234", fieldFlags="password", x=200, y=574, height=20)

    text = text_of([at(700, "Length:", "Port:", "Insured:", "PIN:", step=40), fields])
    assert text.split("\n\n") == ["Length: 11.4", "Port: Oslo", "Insured: ☒", "PIN:"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Each cost-benefit study needs a new cost-", "benefit table."], "new cost-benefit table"),
        (["The bridge is due for its next inspec-", "tion in May."], "inspection"),
        (["The harbour is served by an inter-", "national line."], "international"),
        (["The council has signed a long-", "term lease."], "long-term"),
        (["The council has signed a 12-", "month lease."], "12-month"),
        (["The council has met the Franco-", "German board."], "Franco-German"),
        (["The council keeps its pre-", "and post-war files."], "pre- and post-war"),
        (["The council counted some 10-", "20 boats."], "10-20"),
    ],
)
def test_a_broken_word_is_joined_and_a_compound_keeps_its_hyphen(lines, words):
    assert words in text_of([at(700, *lines)])


def test_a_printed_form_s_crossed_box_is_told_from_an_empty_one():
    def boxes(canvas):
        for x in (72, 122):
            canvas.rect(x, 699, 9, 9)
        canvas.lines([(122, 699, 131, 708), (122, 708, 131, 699)])

    assert text_of([boxes, at(700, "Insured", x=84), at(700, "Not", x=134)]) == "☐ Insured ☒ Not"


def test_a_figure_that_is_printed_over_a_long_cell_stays_apart_from_it():
    page = [at(700, "Paid for bills 133, 134, 135 and 136 in May"), at(700, "26406", x=170)]
    assert text_of(page) == "Paid for bills 133, 134, 135 and 136 in May 26406"


def test_chinese_lines_are_joined_without_a_space():
    registerFont(UnicodeCIDFont("STSong-Light"))
    lines = ["港口管理委员会在春季会议上决定提高通", "行费，并要求所有船只完成登记。"]
    assert text_of([at(700, *lines, font="STSong-Light")]) == "".join(lines)


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8), 250)), 0, 0, 595, 842)


def unmapped():
    """Its font's table of characters is taken away."""
    registerFont(TTFont("Vera", "Vera.ttf", asciiReadable=False))
    return drawn([at(700, *PROSE)], [at(700, *PROSE, font="Vera")]).replace(
        b"/ToUnicode", b"/NoUnicode"
    )


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


@pytest.fixture
def fake_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "recognised", lambda image: [Paragraph("The rent is 90 crowns.")])


def test_without_ocr_a_scanned_page_is_named_even_with_a_stamp(no_ocr):
    document = read(drawn([at(700, *PROSE)], [picture], [picture, at(20, "Received 3 May")]))
    assert document.notices == (f"pages 2-3 are scanned; {ocr.MISSING}",)


def test_without_ocr_a_garbled_page_is_named_and_not_stored(no_ocr):
    document = read(unmapped())
    assert document.text == " ".join(PROSE)
    assert document.notices[0].startswith("page 2 is garbled")


@pytest.mark.parametrize("make", [unmapped, lambda: drawn([at(700, *PROSE)], [picture])])
def test_ocr_reads_a_scanned_or_garbled_page(fake_ocr, make):
    document = read(make())
    assert document.text[document.page_starts[1] :] == "The rent is 90 crowns."
    assert (document.ocr_pages, document.notices) == ((2,), ())


def test_a_scan_in_which_ocr_finds_nothing_is_refused_with_that_cause(fake_ocr, monkeypatch):
    monkeypatch.setattr(ocr, "recognised", lambda image: [])
    with pytest.raises(Unreadable, match="page 1 is scanned; OCR found no text"):
        read(drawn([picture]))


@pytest.mark.parametrize("page", [[picture, unpainted], [at(600, "The fee is 9."), picture]])
def test_a_scan_s_own_text_layer_is_read(no_ocr, page):
    document = read(drawn(page))
    assert (document.text, document.ocr_pages, document.notices) == ("The fee is 9.", (1,), ())


def test_words_on_a_background_picture_are_no_scan(no_ocr):
    assert read(drawn([picture, at(500, *PROSE, x=90)])).notices == ()


def test_an_attachment_is_named():
    document = read(typeset('#pdf.attach("fees.csv", bytes("a,b"))\nSee the fees.'))
    assert document.notices == ("its attachment fees.csv is not read",)
