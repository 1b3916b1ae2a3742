"""reStructuredText."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from engine.sources.document import TERM_LEVEL, Document, Paragraph
from engine.sources.marks import footnote, lowered, raised
from engine.sources.readers.markup import code_spans, outside
from engine.sources.readers.plain import Span, spanned_document, underlined_headings, with_prose
from engine.sources.tables.grid import Grid, GridRow
from engine.text.decoding import decode
from engine.text.sentences import one_line, trimmed

# The lines below that are indented further than the group "indent".
_BODY = r"(?:(?:\n *$)*+\n(?P=indent)[ \t]+\S.*)"
_CODE = re.compile(
    r"^(?P<indent> *+)(?:\.\. (?:code|code-block|sourcecode)::.*|(?!\.\. ).*::) *$"
    rf"(?P<code>{_BODY}+)",
    re.MULTILINE,
)
_COMMENT = re.compile(rf"^(?P<indent> *+)\.\.(?: +(?![\[|])(?!.*::).*$|$){_BODY}*", re.MULTILINE)
_NOTE = re.compile(
    rf"^(?P<indent> *+)\.\. \[(?P<label>\d+|#[\w-]*|\*)\](?P<note>.*{_BODY}*)", re.MULTILINE
)
_MARK = re.compile(r"(?:\\? )?\[(\d+|#[\w-]*|\*)\]_")
_ROLE = re.compile(r"(?:\\ )?:(sup|superscript|sub|subscript|strike|del):`([^`]+)`(?:\\ )?")
_TABLE = re.compile(
    rf"^(?P<indent> *+)\.\. (?P<kind>list|csv)-table::(?P<caption>.*)(?P<body>{_BODY}+)",
    re.MULTILINE,
)
_RULE = r" *+=+(?: +=+)+ *$"
_RULED_TABLE = re.compile(rf"^{_RULE}(?:\n(?!{_RULE}).*){{1,9}}\n{_RULE}(?:\n.+)*", re.MULTILINE)
_TERM = re.compile(
    r"(?<=\n\n)(?P<indent>)(?:\.\. (?:\w+:)?(?:function|class|method|attribute|data|exception"
    r"|option|envvar|confval|describe):: +(?P<name>.+)|(?P<term>\w.{0,100}+)(?<![:.,])(?=\n +\S))"
    rf"{_BODY}+",
    re.MULTILINE,
)


def read_restructured_text(data: bytes) -> Document:
    text = _as_rendered(decode(data))
    spans = [*_terms(text), *code_spans(_CODE, text), *_tables(text), *underlined_headings(text)]
    return spanned_document(text, with_prose(text, spans))


def _as_rendered(text: str) -> str:
    notes: defaultdict[str, list[str]] = defaultdict(list)
    cited = set(_MARK.findall(text))

    def take(found: re.Match[str]) -> str:
        notes[found["label"]].append(found["note"])
        return "" if found["label"] in cited else found[0]

    def place(mark: re.Match[str]) -> str:
        waiting = notes[mark[1]]  # marks without a label take the notes in turn
        return footnote(waiting.pop(0) if waiting[1:] else waiting[0]) if waiting else mark[0]

    text = outside(_CODE, text, lambda prose: _ROLE.sub(_shown, _COMMENT.sub("", prose)))
    text = outside(_CODE, text, lambda prose: _NOTE.sub(take, prose))
    return _MARK.sub(place, text)


def _shown(role: re.Match[str]) -> str:
    if role[1].startswith("sup"):
        return raised(role[2])
    return lowered(role[2], role.string[role.start() - 1]) if role[1].startswith("sub") else ""


def _terms(text: str) -> Iterator[Span]:
    for found in _TERM.finditer(text):
        group = "name" if found["name"] else "term"
        yield Span(found.start(), found.end(group), Paragraph(found[group], TERM_LEVEL))
        yield Span(found.end(), found.end(), Paragraph("", TERM_LEVEL))


def _tables(text: str) -> Iterator[Span]:
    for found in _TABLE.finditer(text):
        options = dict(re.findall(r"^ *:([\w-]+): *(.*)", found["body"], re.MULTILINE))
        body = re.sub(r"(?m)^ *:[\w-]+:(?: .*)?$", "", found["body"])
        if found["kind"] == "list":
            written = re.split(r"(?m)^ *\* +(?=-)", body)[1:]
            rows = [re.split(r"(?m)^ *-(?: |$)", row)[1:] for row in written]
        else:
            lines = [line.strip() for line in (options.get("header", ""), *body.split("\n"))]
            rows = list(
                csv.reader((line[:10_000] for line in lines if line), skipinitialspace=True)
            )
        has_headers = "header" in options or options.get("header-rows", "0") != "0"
        cells = [GridRow([*map(one_line, row)]) for row in rows]
        grid = Grid(cells, caption=found["caption"].strip(), starts_with_headers=has_headers)
        yield Span(*trimmed(text, *found.span()), grid)
    for found in _RULED_TABLE.finditer(text):
        yield Span(*trimmed(text, *found.span()), _ruled_grid(found[0].split("\n")))


def _ruled_grid(lines: list[str]) -> Grid:
    """The top rule shows where each column starts."""
    starts = [found.start() for found in re.finditer("=+", lines[0])]
    columns = list(pairwise([*starts, None]))
    rules = [number for number, line in enumerate(lines) if re.fullmatch(_RULE, line)]
    rows = [
        GridRow([one_line(line[a:b]) for a, b in columns], len(rules) > 2 and number < rules[1])
        for number, line in enumerate(lines)
        if line.strip("=- ")
    ]
    return Grid(rows)
