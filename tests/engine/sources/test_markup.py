"""Markdown, reStructuredText, AsciiDoc, LaTeX and plain text."""

import pytest

from engine.sources.readers import read_document


def read(name, written):
    return read_document(name, written.encode())


def block_with(words, name, written):
    document = read(name, written)
    return next(one for one in document.blocks if words in document.text[one.start : one.end])


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.md", "# Plans\n## **Basic** {#b}\nSmall.\n### Note\nFive seats."),
        ("a.md", "<h1>Plans</h1>\n\n**Basic**\n\nFive seats."),
        ("a.md", "# Plans\n<details>\n<summary>Basic</summary>\n\nFive seats.\n\n</details>"),
        ("a.md", "# Plans\n\nFree\n: One seat.\n\nBasic\n: Five seats."),
        ("a.txt", "Plans\n=====\n\nFree\n----\nOne seat.\n\nBasic\n-----\nFive seats."),
        ("a.rst", "=====\nPlans\n=====\n\nFree\n====\n\nBasic\n=====\n\nFive seats."),
        ("a.rst", "Plans\n=====\n\nFree\n   One seat.\n\nBasic\n   Five seats."),
        ("a.adoc", "= Plans\n\n== Free\n\n== Basic\n\n----\n= Code\n----\n\nFive seats."),
        ("a.adoc", "= Plans\n\nFree:: One seat.\nBasic::\nFive seats."),
        ("a.tex", "\\section{Plans}\n\\subsection*{\\emph{Basic}}\n%\\section{Old}\nFive seats."),
    ],
)
def test_a_paragraph_knows_its_path(name, written):
    assert block_with("Five seats.", name, written).heading == "Plans › Basic"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.md", "# Plans\n<details>\n<summary>Basic</summary>\n\nSmall.\n\n</details>\n\nPay."),
        ("a.md", "# Plans\n\nBasic\n: Small.\n\nPay."),
        ("a.rst", "Plans\n=====\n\nBasic\n   Small.\n\nPay."),
        ("a.adoc", "= Plans\n\nBasic:: Small.\n\nPay."),
    ],
)
def test_a_term_ends_with_its_definition(name, written):
    assert block_with("Pay.", name, written).heading == "Plans"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.md", "It is ~~9 or\n8~~<del>7</del>5[^a] now. Pay.\n\n[^a]: Only\n    abroad."),
        ("a.md", 'It is <span style="display:none">9</span>5^[Only abroad.] now. Pay.'),
        ("a.rst", "It is 5 [#]_ now. Pay.\n\n.. It was 9.\n\n.. [#] Only\n   abroad."),
        ("a.adoc", "// It was 8.\nIt is [.line-through]#9#5footnote:[Only abroad.] now. Pay."),
        ("a.tex", "It is \\sout{9}5\\footnote{Only abroad.} now. Pay.% It was 8."),
    ],
)
def test_a_footnote_follows_its_sentence_and_withdrawn_text_is_left_out(name, written):
    assert read(name, written).text.strip() == "It is 5 now. [Footnote: Only abroad.] Pay."


@pytest.mark.parametrize(
    ("name", "written"),
    [("a.md", "10<sup>6</sup>"), ("a.rst", r"10\ :sup:`6`"), ("a.tex", r"10\textsuperscript{6}")],
)
def test_raised_text_is_marked(name, written):
    assert read(name, written).text == "10^6"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.md", "<table>\n<tr><th>Ship<th>Tons\n\n    <tr><td>Alder<td>120\n\n</table>"),
        ("a.md", "- Ships:\n\n  | Ship | Tons |\n  |---|---|\n  | Alder | 120 |"),
        ("a.md", "!!! note\n\n    | Ship | Tons |\n    |---|---|\n    | Alder | 120 |"),
        ("a.rst", "===== ====\nShip  Tons\n===== ====\nAlder 120\n===== ===="),
        ("a.rst", "+-----+----+\n|Ship |Tons|\n+=====+====+\n|Alder|120 |\n+-----+----+"),
        ("a.rst", ".. list-table::\n\n   * - Ship\n     - Tons\n   * - Alder\n     - 120"),
        ("a.rst", '.. csv-table::\n   :header: "Ship", "Tons"\n\n   "Alder", 120'),
        ("a.adoc", "|===\n|Ship |Tons\n\n|Alder\n|120\n|==="),
        ("a.adoc", '[cols="2*"]\n|===\n|Ship\n|Tons\n|Alder\n>|120\n|==='),
        ("a.tex", r"\begin{tabular}{lr}\textbf{Ship} & Tons\\\hline Alder & 120\\\end{tabular}"),
        ("a.txt", "Ship     Tons\n-------------\nAlder     120\nBirch     340"),
    ],
)
def test_a_row_has_its_headers(name, written):
    assert "| Ship | Tons |" in block_with("| Alder | 120 |", name, written).lead


def test_a_footnote_in_a_cell_comes_below_its_table():
    text = read("a.md", "| Ship | Tons |\n|-|-|\n| Alder | 120[^w] |\n\nPay.\n\n[^w]: Wet.").text
    assert "| Alder | 120^1 |\n\n^1 Wet.\n\nPay." in text


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.md", "```\nx[^1] ~~a~~ % b\n```\n\n[^1]: Unused."),
        ("a.rst", "Run::\n\n   .. c\n   x[^1] ~~a~~ % b"),
        ("a.adoc", "----\nx[^1] ~~a~~ % b\n----"),
        ("a.tex", "\\begin{verbatim}\nx[^1] ~~a~~ % b\n\\end{verbatim}"),
    ],
)
def test_code_is_marked_and_left_as_written(name, written):
    assert block_with("x[^1] ~~a~~ % b", name, written).kind == "code"


def test_a_list_written_with_one_number_counts_up():
    assert read("a.md", "1. Pay.\n1. Sign.\n1. Go.").text == "1. Pay.\n2. Sign.\n3. Go."


def test_a_list_of_links_to_its_own_headings_is_navigation():
    assert block_with("Plans", "a.md", "- [Plans](#plans)\n- [Help](#help)").kind == "navigation"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.md", "Cargo[^a]\n\n| Ship | Tons |\n|-|-|\n| Alder | 120 |\n\n[^a]: Wet."),
        (
            "a.html",
            '<p>Cargo<a href="#a">*</a><table><tr><th>Ship<th>Tons<tr><td>Alder<td>120</table>'
            '<p id="a">Wet.',
        ),
    ],
)
def test_a_caption_s_footnote_goes_with_each_row(name, written):
    assert "Cargo [Footnote: Wet.]" in block_with("Alder", name, written).lead
