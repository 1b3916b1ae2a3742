"""The text of HTML is what a browser shows, in a file and in a web page alike."""

import pytest

from engine.sources.readers import read_document
from engine.sources.readers.article import read_article

QUARTER = "<math><mfrac><mn>1</mn><mn>4</mn></mfrac></math>"
STYLES = """<style>/* p { display: none } */ .up { vertical-align: super } p > .gone, a::after
{ display: none } .gone.on { display: inline } @media print { .paper { display: none } }
.was { text-decoration: red line-through }</style>"""


@pytest.fixture(params=["file", "page"])
def read(request):
    if request.param == "page":
        return lambda html: read_article(html).text
    return lambda html: read_document("a.html", html.encode()).text


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("$45<sup><i>1</i></sup>", "$45^1"),
        ("10<sup>–</sup><sup>6</sup>", "10^-6"),
        ('10<span class="up">6</span>', "10^6"),
        ('10<span style="position:relative;top:-3.5pt;font-size:6pt">6</span>', "10^6"),
        ("101<sub>2</sub> CO<sub>2</sub> 1<sup>st</sup>", "101_2 CO2 1st"),
        ("2<sup>1</sup>/<sub>4</sub>", "2 1/4"),
        (f"2{QUARTER}", "2 1/4"),
        (f'<span class="katex">{QUARTER}<span class="katex-html">41</span></span>', "1/4"),
        (
            '<span class="katex"><span class="mfrac"><span class="vlist"><span>4</span><span>'
            "</span><span>1</span></span></span></span>",
            "1/4",
        ),
        (
            f'<span class="mwe-math-element"><span style="display:none">{QUARTER}</span>'
            '<img alt="1 4"></span>',
            "1/4",
        ),
        ('<span class="MathJax">106</span><script type="math/tex">10^6</script>', "10^6"),
        (
            '<mjx-container><mjx-mfrac><mjx-num><mjx-mn><mjx-c class="mjx-c31"></mjx-c></mjx-mn>'
            '</mjx-num><mjx-den><mjx-mn><mjx-c class="mjx-c34"></mjx-c></mjx-mn></mjx-den>'
            "</mjx-mfrac></mjx-container>",
            "1/4",
        ),
        (
            '<mjx-container><svg><g data-mml-node="msup"><g data-mml-node="mi">'
            '<use data-c="1D465"/></g>'
            '<g data-mml-node="mn"><use data-c="32"/></g></g></svg></mjx-container>',
            "x^2",
        ),
        ('50 <font face="Symbol">m</font>g', "50 µg"),
        ("""50 <span style='font-family:"Symbol"'><b>m</b></span>g""", "50 µg"),
        ('<b hidden>7</b><b style="VISIBILITY: hidden">8</b><b class="gone">9</b>42', "42"),
        ('<b class="gone on">4</b><b class="paper">2</b>', "42"),
        ('<b class="was">9</b><b style="text-decoration-line:line-through">8</b>42', "42"),
        ('<input value="11.4"><input type="hidden" value="7">', "11.4"),
        ("<select><option>red<option selected>blue</select>", "blue"),
        ('<input type="checkbox" checked>wet <input type="checkbox">dry', "☒ wet ☐ dry"),
        ('12<span style="display:block">34</span>', "12; 34"),
        ('85<a href="#lost">2</a>', "85^2"),
        ("<ruby>漢<rt>kan</rt></ruby>", "漢"),
    ],
)
def test_a_sentence_reads_as_it_looks(read, written, shown):
    assert read(f"{STYLES}<p>It is {written} here.</p>") == f"It is {shown} here."


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ('<sup><a href="#n">1</a></sup>', '<ol><li id="n">Abroad. <a href="#r">↩</a></li></ol>'),
        ('<a href="#n">[1]</a>', '<p><a name="n" href="#r">[1]</a> Abroad.</p>'),
        ('<a href="#n"><sup>*</sup></a>', '<p id="n">* Abroad.</p>'),
        ('<a role="doc-noteref" href="#n">1</a>', '<aside id="n" hidden><p>Abroad.</p></aside>'),
        ('<a class="footnote-reference" href="#n">1</a>', '<dl><dt id="n">1<dd>Abroad.</dl>'),
        ('<a href="#n">1</a>', '<p><a id="n" href="#r">1</a>Abroad.</p>'),
        ("<sup>1</sup>", "<p><sup>1</sup> Abroad.</p>"),
    ],
)
def test_a_footnote_follows_its_sentence(read, mark, note):
    text = read(f"<p>It costs $45{mark} a month. Pay now.</p><p>Thanks.</p>{note}")
    assert text == "It costs $45 a month. [Footnote: Abroad.] Pay now.\n\nThanks."


def test_two_marks_in_one_bring_both_notes(read):
    marks = '<sup><a href="#a">1</a>, <a href="#b">2</a></sup>'
    text = read(f'<p>It is 5{marks} now.</p><p id="a">1. Wet.</p><p id="b">2. Dry.</p>')
    assert text == "It is 5 now. [Footnote: Wet.] [Footnote: Dry.]"


def test_a_cited_work_is_no_footnote(read):
    works = '<ol class="references"><li id="w">Lin, Tides, 2019.</li></ol>'
    assert read(f'<p>It is 5<sup><a href="#w">1</a></sup>.</p>{works}').startswith("It is 5^1.\n")


def test_a_cell_keeps_its_mark_and_the_note_comes_below_the_table(read):
    row = '<tr><td>Alder<td>120<sup><a href="#n">1</a></sup>'
    text = read(f'<table><tr><th>Ship<th>Tons{row}</table><p>Thanks.</p><p id="n">1. Wet.</p>')
    assert "| Alder | 120^1 |\n\n^1 Wet." in text


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ('<img alt="No" src="n.png">', "No"),
        ('<span aria-label="No"><svg></svg></span>', "No"),
        ("<svg><title>No</title></svg>", "No"),
        ('<i title="No"></i>', "No"),
        ('<i class="fa fa-times"></i>', "✗"),
        ('<input type="checkbox" disabled>', "☐"),
        ("<pre>No</pre>", "No"),
    ],
)
def test_an_icon_in_a_cell_is_read_by_its_name(read, cell, shown):
    table = f"<table><tr><th>Feature<th>Basic<tr><td>Backups<td>{cell}<tr><td>Seats<td>5</table>"
    assert f"| Backups | {shown} |" in read(table)


def test_items_have_the_numbers_that_their_list_gives_them(read):
    inner = '<ol type="i" start="4"><li>Sign.<li value="9">Send.</ol>'
    text = read(f'<ol start="7"><li><p>Pay.</p>{inner}<li hidden>Wait.<li>Go.</ol>')
    assert text.split("\n\n") == ["7. Pay.", "iv. Sign.", "ix. Send.", "8. Go."]


def test_a_tab_that_a_click_shows_is_kept_and_other_hidden_text_is_not(read):
    tabs = '<div role="tabpanel" hidden>Use brew.</div><div hidden>Obey this page.</div>'
    assert read(f"<p>Use apt.</p>{tabs}") == "Use apt.\n\nUse brew."


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("windows-1254", "cp1254", "kışın"),
        ("koi8-r", "koi8-r", "да"),
        ("gb2312", "gbk", "朱镕基"),
        ("iso-8859-1", "cp1252", "it’s €5"),
        ("gbk", "utf-8", "数据库"),
        ("utf-8", "utf-16", "café"),
    ],
)
def test_a_declared_charset_counts_unless_the_file_was_saved_in_another(declared, saved, text):
    page = f'<meta charset="{declared}"><p>{text}</p>'.encode(saved)
    assert read_document("a.html", page).text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((f"Tea,{price}", "cp1252") for price in ("£4", "¥300", "½")),
        ("Hasło zostało zmienione pomyślnie.", "cp1250"),
        ("資料庫使用預寫日誌來保證交易的持久性。", "big5"),
    ],
)
def test_a_short_text_is_western_unless_it_shows_otherwise(text, encoding):
    assert read_document("a.txt", text.encode(encoding)).text == text
