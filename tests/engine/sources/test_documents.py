from io import BytesIO

import docx
import pytest

from engine.errors import Unreadable
from engine.sources.passages import MAX_CHARACTERS, cut_passages, page_range
from engine.sources.readers import read_document
from engine.text.sentences import sentence_spans
from tests.samples import pdf


def passages(name, data):
    document = read_document(name, data if isinstance(data, bytes) else data.encode())
    found = cut_passages(document, source=1)
    assert all(document.text[p.start : p.end] == p.text for p in found)
    return found


def text_of(name, data):
    return "\n\n".join(found.text for found in passages(name, data))


def test_html_passages_know_their_title_and_heading():
    html = "<title>Guide</title><h1>Set-up</h1><p>Run <b>it</b>.</p><h2>Limits</h2>Few\n  exist."
    assert [(p.place, p.text) for p in passages("a.html", html)] == [
        ("Guide › Set-up", "Run it."),
        ("Guide › Set-up › Limits", "Few exist."),
    ]


def test_html_leaves_out_menus_scripts_and_struck_out_text():
    html = """<div class="navheader">Prev Up</div><nav><a href="/">Home</a></nav>
        <script>x()</script><p><s>It is slow.</s> It is <a href="/f">fast</a> now.</p>"""
    assert text_of("a.html", html) == "It is fast now."


def test_html_keeps_cells_and_powers_apart():
    html = "<table><tr><td>Rows</td><td>10<sup>6</sup></td></tr></table>"
    assert text_of("a.html", html) == "Rows | 10^6"


def test_a_long_list_carries_its_lead_into_every_passage():
    items = "".join(f"<li>Drawback number {n} is a real nuisance.</li>" for n in range(60))
    found = passages("a.html", f"<p>It is good. But there are drawbacks:</p><ol>{items}</ol>")
    assert len(found) > 2
    assert {p.lead for p in found} == {"But there are drawbacks:"}


def test_markdown_is_quoted_as_written_and_a_comment_in_code_is_no_heading():
    found = passages("a.md", "---\ntags: x\n---\n# Guide\n\nUse `x`.\n\n```\n# comment\n```\n")
    assert [(p.place, p.text) for p in found] == [("Guide", "Use `x`.\n\n```\n# comment\n```")]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "A.HTML", "a.py"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("The café costs €5 – a fair price.", e) for e in ("utf-8-sig", "utf-16", "cp1252")),
        ("It is 25°C ± 2, and 5 µm thick.", "cp1252"),
        ("数据库使用预写日志来保证事务的持久性。", "gbk"),
    ],
)
def test_any_usual_encoding_gives_the_same_text(name, text, encoding):
    assert text_of(name, f"{text}\r\n".encode(encoding)) == text


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.csv"])
def test_a_stray_byte_in_chinese_text_costs_only_itself(name):
    text = "数据库使用预写日志来保证事务的持久性，这是它的默认行为。"
    assert text_of(name, text.encode() + b"\xff" + text.encode()) == f"{text}\ufffd{text}"


@pytest.mark.parametrize("name", ["a.log", "a.md", "a.html", "a.csv", "a.py"])
@pytest.mark.parametrize(
    "saved",
    [
        "\x1b[1;32mRevenue\x1b[0m grew\x1b(B\x1b[m 12%.\x1b[K",
        "\ufeff\ufeffRev\xadenue grew 1\u200b2%.\x1a",
    ],
)
def test_colour_codes_and_unseen_characters_are_left_out(name, saved):
    assert text_of(name, saved) == "Revenue grew 12%."


@pytest.mark.parametrize("text", ["One short sentence. " * 200, "word " * 900, "x" * 3000])
def test_a_long_paragraph_is_cut_without_losing_text(text):
    found = passages("a.txt", text)
    assert max(len(p.text) for p in found) <= MAX_CHARACTERS
    assert "".join(p.text for p in found).replace(" ", "") == text.replace(" ", "")


def test_a_sentence_runs_across_a_pdf_page_break_without_the_footer():
    pages = [["Costs fell. Sales in the north", "Page 1"], ["grew by 12%.", "Page 2"]]
    document = read_document("a.pdf", pdf(*pages))
    start, end = sentence_spans(document.text)[1]
    assert document.text[start:end] == "Sales in the north grew by 12%."
    assert page_range(document.page_starts, start, end) == "1-2"


def test_word_files_keep_headings_and_tables_in_order():
    word, saved = docx.Document(), BytesIO()
    word.add_heading("Prices")
    cells = word.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Basic", "5"
    paragraph = word.add_paragraph("All per month.")
    paragraph.add_run(" Or per week.").font.strike = True
    word.save(saved)
    assert [(p.heading, p.text) for p in passages("a.docx", saved.getvalue())] == [
        ("Prices", "Basic | 5\n\nAll per month.")
    ]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"%PDF-1.4 broken", "corrupt"),
        ("a.pdf", pdf(["Secret."], encrypt="password"), "encrypted"),
        ("a.pdf", pdf([]), "no text"),
        ("a.docx", b"not a zip", "corrupt"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(500), "encrypted"),
        ("a.txt", bytes(range(256)) * 8, "not text"),
        ("a.txt", b"", "empty"),
        ("a.html", b"<script>app()</script>", "no text"),
        ("a.ppt", b"PK", "not supported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_its_cause(name, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document(name, data)


def test_word_files_keep_nested_tables_and_powers_and_say_a_merged_cell_once():
    word, saved = docx.Document(), BytesIO()
    left, middle, right = word.add_table(1, 3).rows[0].cells
    left.merge(middle).text = "Limit"
    inner = right.add_table(1, 1).rows[0].cells[0].paragraphs[0]
    inner.add_run("10")
    inner.add_run("6").font.superscript = True
    word.save(saved)
    assert text_of("a.docx", saved.getvalue()) == "Limit | 10^6"


def test_markdown_comments_are_not_text_and_headings_alone_are():
    assert text_of("a.md", "<!-- Not true. -->\n# Only a heading").strip() == "# Only a heading"


def test_an_ellipsis_inside_a_command_does_not_end_its_sentence():
    assert len(sentence_spans("Run ALTER QUEUE ... DISABLE first. Then wait.")) == 2


def test_a_page_s_title_address_and_date_are_its_own_and_not_those_of_a_paper_that_it_lists():
    page = b"""<title>Reading list</title><link rel="canonical" href="https://lab.example/list">
    <meta property="article:published_time" content="2024-03-05T10:00:00Z">
    <p>Logs at Scale, 2019-01-01, https://doi.org/10.1234/a</p><p>Queues, 2021-06-01</p>"""
    document = read_document("list.html", page)
    assert (document.title, document.url) == ("Reading list", "https://lab.example/list")
    assert str(document.published) == "2024-03-05"
