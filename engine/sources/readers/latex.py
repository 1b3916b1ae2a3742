"""LaTeX."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.sources.document import Document
from engine.sources.marks import footnote, lowered, raised
from engine.sources.readers.markup import code_spans, outside
from engine.sources.readers.plain import Span, heading, spanned_document, with_prose
from engine.sources.tables.grid import Grid, GridRow, Spanned
from engine.text.decoding import decode
from engine.text.sentences import one_line

_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
# An argument, with braces two deep inside it.
_ARGUMENT = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_OPTION = r"(?:\[[^\[\]]*\])?"
# What is inside an environment. One that was left open ends the search at the next of its name.
_INSIDE = r"(?s:(?!\\begin\{(?P=name)\}).)*?"
_CODE = re.compile(
    r"^ *(?P<code>\\begin\{(?P<name>[vV]erbatim|lstlisting|minted)\}"
    rf"{_INSIDE}\\end\{{(?P=name)\}})",
    re.MULTILINE,
)
_UNSEEN = re.compile(
    r"(?P<kept>\\[%\\]|\\(?:url|href)\{[^{}]*\})|^[ \t]*%.*\n?|%.*"
    rf"|\\begin\{{(?P<name>comment)\}}{_INSIDE}\\end\{{comment\}}"
    r"|\\iffalse\b(?s:(?!\\if).)*?\\(?:fi|else)\b"
    rf"|\\(?:sout|st|xout|cancel|deleted|phantom){_OPTION}{_ARGUMENT}",
    re.MULTILINE,
)
_SCRIPT = re.compile(rf"\\text(super|sub)script{_ARGUMENT}")
_NOTE = re.compile(rf"\\footnote{_OPTION}{_ARGUMENT}")
_HEADING = re.compile(
    rf"\\({'|'.join(_LEVELS)})\*?{_OPTION}{_ARGUMENT}(?:\s*\\label\{{[^{{}}]*\}})?"
)
_TITLE = re.compile(rf"\\title{_OPTION}{_ARGUMENT}")
_TABLE = re.compile(
    rf"\\begin\{{(?P<name>tabular[x*y]?|longtable)\}}(?:{_OPTION}{_ARGUMENT}){{1,2}}"
    rf"(?P<body>{_INSIDE})\\end\{{(?P=name)\}}"
)
_CAPTION = re.compile(rf"\\caption\*?{_OPTION}{_ARGUMENT}")
_RULE = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head|end(?:last)?foot)\b"
    r"|\\c(?:line|midrule)(?:\(\w*\))?\{[^{}]*\}"
)
_MERGED = re.compile(rf"\s*\\multicolumn\{{(\d{{1,2}})\}}{_ARGUMENT}{_ARGUMENT}")
_STYLE = re.compile(
    rf"\\(?:text(?:bf|it|tt|sc|rm|sf)|emph|underline|multirow\{{-?\d+\}}\{{[^{{}}]*\}}){_ARGUMENT}"
)


def read_latex(data: bytes) -> Document:
    text = outside(_CODE, decode(data), _as_rendered)
    document = spanned_document(text, with_prose(text, [*code_spans(_CODE, text), *_spans(text)]))
    title = _TITLE.search(text)
    return replace(document, title=_plain(title[1])) if title else document


def _as_rendered(prose: str) -> str:
    prose = _SCRIPT.sub(_shifted, _UNSEEN.sub(r"\g<kept>", prose))
    return _NOTE.sub(lambda note: footnote(note[1]), prose)


def _shifted(script: re.Match[str]) -> str:
    before = script.string[script.start() - 1]
    return raised(script[2]) if script[1] == "super" else lowered(script[2], before)


def _plain(written: str) -> str:
    return one_line(
        re.sub(r"\\([%&$_#])|\\\\|~", lambda m: m[1] or " ", _STYLE.sub(r"\1", written))
    )


def _spans(text: str) -> Iterator[Span]:
    for found in _HEADING.finditer(text):
        yield Span(*found.span(), heading(_plain(found[2]), _LEVELS.index(found[1]) + 1))
    for found in _TABLE.finditer(text):
        lines = re.split(rf"\\\\{_OPTION}", _RULE.sub("", found["body"]))
        rows = [GridRow(_cells(line)) for line in lines if line.strip()]
        grid = Grid(rows, caption=_caption(text, found), starts_with_headers=True)
        yield Span(*found.span(), grid)


def _cells(line: str) -> list[str]:
    cells: list[str] = []
    for written in re.split(r"(?<!\\)&", line):
        merged = _MERGED.match(written)
        text = _plain(merged[3] if merged else written)
        cells += [text, *[Spanned(text)] * (int(merged[1]) - 1 if merged else 0)]
    return cells


def _caption(text: str, table: re.Match[str]) -> str:
    """That of the float around it, whether above or below."""
    _, opens, above = text[max(table.start() - 2000, 0) : table.start()].rpartition("\\begin{table")
    below = text[table.end() : table.end() + 2000].partition("\\end{table")[0]
    caption = _CAPTION.search(above + below) if opens and "\\end{table" not in above else None
    return _plain(caption[1]) if caption else ""
