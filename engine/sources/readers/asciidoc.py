"""AsciiDoc."""

import re
from collections.abc import Iterator

from engine.sources.document import TERM_LEVEL, Document, Paragraph
from engine.sources.marks import footnote
from engine.sources.readers.markup import code_spans, outside
from engine.sources.readers.plain import Span, heading, spanned_document, with_prose
from engine.sources.tables.grid import Grid, GridRow, Spanned
from engine.text.decoding import decode
from engine.text.sentences import one_line

_CODE = re.compile(
    r"^(?P<code>(?P<fence>-{4,}|\.{4,}|```)(?:(?<=`)\w+)?\n(?:.*\n)*?(?P=fence))$", re.MULTILINE
)
_UNSEEN = re.compile(
    r"^(/{4,})\n(?:.*\n)*?\1$|^//.*\n?|\[\.?line-through\](##?)[^#\n]+\2", re.MULTILINE
)
_NOTE = re.compile(r"footnote:([\w-]*)\[((?:[^\[\]]|\[[^\[\]]*\])*)\]")
_HEADING = re.compile(r"^(={1,6}|#{1,6}) +(\S.*)", re.MULTILINE)
_TERM = re.compile(r"^(\S.{0,200}?)::(?=\s)(?:\s*+.+)(?:\n(?!.*::(?:\s|$)).+)*", re.MULTILINE)
_TABLE = re.compile(r"^\|={3,}\n((?:.*\n)*?)\|={3,}$", re.MULTILINE)
_CELL = re.compile(r"(?:(?<!\S)(?:(\d{1,2})\+)?[<^>]?[adehlms]?)?(?<!\\)\|")


def read_asciidoc(data: bytes) -> Document:
    notes: dict[str, str] = {}

    def placed(found: re.Match[str]) -> str:
        notes[found[1]] = found[2] or notes.get(found[1], "")  # a named one may be cited again
        return footnote(notes[found[1]])

    text = outside(_CODE, decode(data), lambda prose: _NOTE.sub(placed, _UNSEEN.sub("", prose)))
    return spanned_document(text, with_prose(text, [*code_spans(_CODE, text), *_spans(text)]))


def _spans(text: str) -> Iterator[Span]:
    for found in _HEADING.finditer(text):
        yield Span(*found.span(), heading(found[2], len(found[1])))
    for found in _TABLE.finditer(text):
        yield Span(
            *found.span(), _grid(found[1], text[max(found.start() - 200, 0) : found.start()])
        )
    for found in _TERM.finditer(text):
        yield Span(found.start(), found.end(1) + 2, Paragraph(found[1], TERM_LEVEL))
        yield Span(found.end(), found.end(), Paragraph("", TERM_LEVEL))


def _grid(body: str, above: str) -> Grid:
    """Cells fill the rows one after another, however they are spread over lines."""
    cells = _cells(body)
    width = len(_cells(body.strip().partition("\n")[0]))
    if declared := re.search(r'cols="([^"]+)"[^\n]*\n$|cols=(\d+)[^\n]*\n$', above):
        columns = re.split("[,;]", declared[1] or declared[2])
        counts = [
            re.match(r"\s*(\d{1,2})" + (r"\*" if columns[1:] else r"(?:\*|$)"), c) for c in columns
        ]
        width = sum(int(count[1]) if count else 1 for count in counts)
    rows = [GridRow(cells[at : at + width]) for at in range(0, len(cells), max(width, 1))]
    return Grid(rows, starts_with_headers=True)


def _cells(written: str) -> list[str]:
    _, *pieces = _CELL.split(written)
    cells: list[str] = []
    for span, piece in zip(pieces[::2], pieces[1::2], strict=True):
        text = one_line(piece.replace("\\|", "|"))
        cells += [text, *[Spanned(text)] * (int(span or 1) - 1)]
    return cells
