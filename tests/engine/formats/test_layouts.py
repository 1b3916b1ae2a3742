"""A report as HTML, DOCX and PDF."""

from io import BytesIO

import docx
import lxml.html
import pypdfium2
import pytest
import typst

from engine.formats import fonts
from engine.formats.html import as_html
from engine.formats.pdf import as_pdf
from engine.formats.reading import read
from engine.formats.word import as_docx
from engine.report.writing import plain, table
from tests.exported import OPENERS, open_pdf, squeezed

WRITERS = {"html": as_html, "docx": as_docx, "pdf": as_pdf}
PAGE = "https://example.org/a_b?c=1&d=é"
SOURCES = f"## Sources\n\n- **Manual**, {plain(PAGE)}, read 2026-02-14\n  - [1] “It is fast.”\n"
CHART = "```chart\nMargin\n  FY 2023 ░░░░░░ -10% [1]\n  FY 2024  0% [1]\n  FY 2025 ███ 30% [1]\n```"
CHINESE = "学习者应先掌握统计学再建模，模型的回测至少需要十年的数据。"
MARKUP = (
    '<script>alert(1)</script> <img src="x.png"> </w:t> &amp; {{ 7 * 7 }}',
    '#panic("ran") #read("report.typ") $x^2$ @cite-1 <cite-1> // = \\u{41} "',
    "[1] [a](https://example.org/other) ![b](c.png) **bold** `code` | cell",
)


def document(body, title="Lantern", language="en"):
    return read(f"# {title}\n\n{body}\n\n{SOURCES}", language, "Deepthink · v1", {PAGE})


@pytest.fixture(params=WRITERS)
def export(request):
    write, open_ = WRITERS[request.param], OPENERS[request.param]
    return lambda *args, **options: open_(write(document(*args, **options)))


@pytest.fixture
def bare_machine(monkeypatch):
    monkeypatch.setattr(fonts, "installed", lambda: typst.Fonts(include_system_fonts=False))


def test_a_citation_in_a_sentence_a_cell_or_a_chart_leads_to_its_quote(export):
    opened = export(f"Fast. [1]\n\n{table(['Speed'], [['High [1]']])}\n\n{CHART}")
    assert [label for label, _ in opened.jumps] == ["[1]"] * 5
    assert all("[1] “It is fast.”" in landing for _, landing in opened.jumps)
    assert opened.shows("Speed High [1] Margin FY 2023 -10% [1] FY 2024 0% [1] FY 2025 30% [1]")


def test_only_a_cited_page_becomes_a_link(export):
    opened = export("See https://example.org/other, which nobody read.")
    assert opened.addresses == ["https://example.org/a_b?c=1&d=%C3%A9"]
    assert opened.shows(f"Manual, {PAGE}, read")


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text_wherever_it_stands(export, text):
    safe = plain(text)
    places = [f"## {safe}", safe, f"- {safe}", table([safe], [[safe]]), f"````\n{text}\n````"]
    opened = export("\n\n".join(places), title=safe)
    assert squeezed(opened.text).count(squeezed(text)) >= 7  # HTML has a contents list too
    assert (opened.jumps, len(opened.addresses)) == ([], 1)


def test_control_characters_are_left_out(export):
    text = "be\x01\x1b\x7f\uffffll"
    assert export(f"A {text}.\n\n```\n{text}\n```", title=text).shows("A bell. bell")


def test_a_table_too_wide_for_a_page_keeps_every_cell(export):
    cells = [f"{number},000,000,000" for number in range(101, 121)]
    opened = export(table(["Measure", *map(str, range(2001, 2021))], [["Revenue", *cells]]))
    assert all(map(opened.shows, cells))


def test_nothing_runs_off_a_pdf_s_page():
    word, prose = "x1" * 150, "many words " * 2000
    body = f"{word}\n\n{table(['A', 'B'], [[word, f'{prose} end']])}\n\n```\n{word}\n```"
    content = as_pdf(document(body))
    assert open_pdf(content).shows("words end")
    for page in pypdfium2.PdfDocument(content):
        text = page.get_textpage()
        edges = (text.get_rect(index)[2] for index in range(text.count_rects()))
        assert max(edges) < page.get_width() - 40


def test_bars_share_one_scale_with_losses_left_of_zero():
    bars = lxml.html.fromstring(as_html(document(CHART))).xpath("//rect")
    assert [(float(bar.get("x")), float(bar.get("width"))) for bar in bars] == [
        (0, 0.25),
        (0.25, 0),
        (0.25, 0.75),
    ]


def test_a_word_file_has_real_headings_lists_tables_and_bars():
    file = docx.Document(BytesIO(as_docx(document(f"{table(['A'], [['b']])}\n\n{CHART}"))))
    styles = [paragraph.style.name for paragraph in file.paragraphs if paragraph.text]
    assert styles == ["Title", "Heading 1", "List Bullet", "List Bullet 2"]
    assert [cell.text for cell in file.tables[0].columns[0].cells] == ["A", "b"]
    assert len(file.tables[1]._tbl.xpath(".//w:shd")) == 2


def test_chinese_is_set_in_the_machine_s_font():
    if "Noto Serif CJK SC" not in fonts.installed().families():
        pytest.skip("needs Debian's fonts-noto-cjk")
    content = as_pdf(document(f"{CHINESE} [1]", title="量化交易", language="zh-CN"))
    assert open_pdf(content).shows(f"量化交易 {CHINESE} [1]")
    assert b"NotoSerifCJKsc" in content


def test_european_languages_and_formulas_need_no_font_of_the_machine(bare_machine):
    text = "Größe, città, Привет, λόγος: 6 ÷ 3 − 1 ≤ 2 › €5…"
    opened = open_pdf(as_pdf(document(f"\ufeff{text}\u200d")))
    assert (opened.shows(text), opened.shows("U+")) == (True, False)


def test_a_script_that_no_font_has_refuses_the_pdf_and_names_the_package(bare_machine):
    with pytest.raises(fonts.MissingFont, match=r"such as 学 \(U\+5B66\).*fonts-noto-cjk\.$"):
        as_pdf(document(CHINESE, language="zh"))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_few_characters_that_no_font_has_are_spelled_out_under_a_notice(bare_machine, language):
    opened = open_pdf(as_pdf(document("By 李, who likes it 🚀 \u0378.", language=language)))
    assert opened.shows("By <U+674E>, who likes it <U+1F680> <U+0378>.")
    assert opened.shows("Debian's fonts-noto-cjk and fonts-noto-color-emoji")
