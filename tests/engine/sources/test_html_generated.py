import pytest

from engine.sources.readers import read_document

HEADINGS = """body{counter-reset:a} h2{counter-increment:a;counter-reset:b}
    h2:before{content:"Article " counter(a, upper-roman) "\\a0"}
    h3::before{counter-increment:b;content:counter(a) "." counter(b)}"""
CLAUSES = """ol{counter-reset:n;list-style:none} li{counter-increment:n}
    li::before{content:counters(n, ".") ") "}"""


@pytest.mark.parametrize(
    ("sheet", "body", "lines"),
    [
        (
            HEADINGS,
            "<h2>A</h2><h3>B</h3><h2>C</h2><h3>D</h3>",
            "Article I A|1.1 B|Article II C|2.1 D",
        ),
        (
            HEADINGS + "body{counter-reset:a b}",
            "<h3>A</h3><h2>B</h2><h3>C</h3>",
            "0.1 A|Article I B|1.2 C",
        ),
        (CLAUSES, "<ol><li>A<ol><li>B<li>C</ol><li>D</ol>", "1) A|1.1) B|1.2) C|2) D"),
        (CLAUSES, "<ol><li hidden>A<li style='text-decoration:line-through'>B<li>C</ol>", "2) C"),
        (CLAUSES, "<ol style='counter-reset:n 6'><li>30 days</ol>", "7) 30 days"),
        ("li::marker{content:counter(list-item) ')'}", "<ol><li>A</ol>", "1. A"),
        ("b::before{counter-increment:n;content:counter(n)}", "<p>Pay 45<b> now</b>", "Pay 45 now"),
    ],
)
def test_counters_number_what_a_browser_numbers(sheet, body, lines):
    text = read_document("a.html", f"<style>{sheet}</style>{body}".encode()).text
    assert text.split("\n\n") == lines.split("|")


@pytest.mark.parametrize(
    ("rule", "body", "text"),
    [
        ("b:before{content:'\\2212'} b:after{content:'%'}", "Up <b>3</b>.", "Up −3%."),
        ("b:before{content:'US$'} b:after{content:' /month'}", "<b>40</b>", "US$40 /month"),
        ("li:before{content:'-'} li:after{content:'|'}", "<ul><li>40</ul>", "40"),
    ],
)
def test_a_figure_keeps_the_sign_and_unit_that_a_style_adds(rule, body, text):
    assert read_document("a.html", f"<style>{rule}</style>{body}".encode()).text == text
