"""What each block of an HTML file stands under, and what kind of text it is."""

import pytest

from engine.errors import Unreadable
from engine.sources.readers import read_document

LINKS = "".join(f'<li><a href="{name}.html">{name}</a></li>' for name in ("Oak", "Ash", "Elm"))


def blocks(html):
    document = read_document("a.html", html.encode())
    return {document.text[block.start : block.end]: block for block in document.blocks}


def paths(html):
    return {text: block.heading for text, block in blocks(html).items()}


def test_terms_nest_share_a_definition_and_end_with_their_list():
    found = paths(
        "<h1>Flags</h1><dl><dt>-v<dt>--verbose<dd>Says more.<dl><dt>2<dd>Says all.</dl>"
        "<p>Off at first.<dt>-q<dd>Says less.</dl><p>Flags combine."
    )
    assert found["Says all."] == "Flags › -v, --verbose › 2"
    assert found["Off at first."] == "Flags › -v, --verbose"
    assert (found["Says less."], found["Flags combine."]) == ("Flags › -q", "Flags")


@pytest.mark.parametrize(
    "item",
    [
        "<details><summary>Is it free?</summary><p>No.</p></details>",
        "<details><summary><h3>Is it free?</h3></summary>No.</details>",
        '<div><button aria-controls="a">Is it free?</button><div id="a" hidden>No.</div></div>',
        '<div><div class="question">Is it free?</div><div style="display:none">No.</div></div>',
        '<div><div><a data-target="#a" aria-expanded="false">Is it free?</a></div>'
        '<div id="a" style="display:none">No.</div></div>',
        "<div><p><b>Is it free?</b></p><p>No.</p></div>",
        '<dl><dt><a href="#a">Is it free?</a></dt><dd hidden>No.</dd></dl>',
        "<dl><div><dt><button>Is it free?</button></dt><dd>No.</dd></div></dl>",
    ],
)
def test_a_question_heads_its_answer_and_nothing_after_it(item):
    found = paths(f"<h1>Help</h1>{item}<p>Write to us.</p>")
    assert (found["No."], found["Write to us."]) == ("Help › Is it free?", "Help")


@pytest.mark.parametrize(
    "remark",
    [
        '<div class="note"><h3>Note</h3><p>Not tapes.</p></div>',
        '<div class="admonition"><p class="admonition-title">Note</p><p>Not tapes.</p></div>',
        '<div class="note"><table><tr><td><img alt="[!]"><th>Note<tr><td>Not tapes.</table></div>',
        "<h3>Note:</h3><p>Not tapes.</p>",
    ],
)
def test_a_remark_s_title_is_a_label_of_its_text(remark):
    found = paths(f"<h2>Backups</h2>{remark}<p>Kept a week.</p>")
    assert found == {"Note: Not tapes.": "Backups", "Kept a week.": "Backups"}


def test_a_term_may_be_called_warning():
    assert paths("<dl><dt>ERROR<dd>Stops.<dt>WARNING<dd>Goes on.</dl>")["Goes on."] == "WARNING"


def test_the_heading_of_an_aside_ends_with_it():
    found = paths("<h2>Backups</h2><aside><h2>History</h2><p>Once tapes.</p></aside><p>Daily.</p>")
    assert (found["Once tapes."], found["Daily."]) == ("Backups › History", "Backups")


def test_a_reference_page_s_title_is_above_headings_of_its_own_level():
    found = paths('<title>DROP</title><h2>DROP<a href="#d">¶</a></h2><h2>Notes</h2><p>Final.</p>')
    assert found == {"Final.": "DROP › Notes"}


def test_code_keeps_its_lines_without_their_numbers():
    found = blocks('<pre><span class="linenos">1</span>if a:<br>  <span class="n">b</span></pre>')
    assert {text: block.kind for text, block in found.items()} == {"```\nif a:\n  b\n```": "code"}


@pytest.mark.parametrize(("above", "kind"), [("Index", "navigation"), ("We plant:", "text")])
def test_a_list_of_links_is_navigation_unless_a_sentence_introduces_it(above, kind):
    assert blocks(f"<p>{above}</p><ul>{LINKS}</ul>")["Ash"].kind == kind


@pytest.mark.parametrize(
    "opening",
    [
        f"<nav><ul>{LINKS}</ul>",
        '<div class="navbar"><a href="/">Home</a>',
        '<a href="/">Home',
        "<button>Menu",
        "<head><title/>",
        "<h3>Older</h4>",
    ],
)
def test_a_tag_left_open_does_not_swallow_the_page(opening):
    assert paths(f"{opening}<h2>Weir</h2><p>It reopens in May.</p>")["It reopens in May."] == "Weir"


def test_endless_nesting_is_refused():
    with pytest.raises(Unreadable, match="nested"):
        read_document("a.html", b"<div>" * 100_000)
