"""Text and source code, which are stored as written, except for tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from engine.sources.document import REMARK, Block, Document, Outline, Paragraph
from engine.sources.marks import FOOTNOTE, raised, with_footnotes
from engine.sources.tables.captions import Part, captioned
from engine.sources.tables.grid import Grid, table_paragraphs
from engine.sources.tables.typed import typed_tables
from engine.text.decoding import decode
from engine.text.sentences import LIST_MARK, PARAGRAPH, one_line, trimmed

_ENDS_LINE = re.compile(r"(?<!Inc|Ltd)[.。] *\n")
_UNDERLINED = re.compile(
    r"(?:\A\n*|(?<=\n\n))(?P<over>(?P<sign>[-=~^\"'*+#_.`])(?P=sign){2,} *\n *)?"
    r"(?P<title>\S.{0,150})\n(?P<under>(?P<mark>[-=~^\"'*+#_.`])(?P=mark){2,}) *$",
    re.MULTILINE,
)


class Span(NamedTuple):
    """A part of a text, by its offsets."""

    start: int
    end: int
    part: Part
    is_rewritten: bool = False
    """Whether the part's own text is stored in place of what is written there."""


def read_text(data: bytes) -> Document:
    return text_document(decode(data))


def text_document(text: str) -> Document:
    return spanned_document(text, with_prose(text, underlined_headings(text)))


def with_tables(text: str) -> Document:
    """Raw text, with any tables typed in it in the stored form."""
    return spanned_document(text, with_prose(text, ()))


def underlined_headings(text: str) -> Iterator[Span]:
    """As in reStructuredText, each new way to underline is one level deeper."""
    levels: dict[tuple[str, bool], int] = {}
    for found in _UNDERLINED.finditer(text):
        title = found["title"].strip()
        is_row = re.search(r"\S(?:\t|   +|\s\|\s)\S", title)  # a table's headers, over their rule
        is_rule = title.endswith((".", "。", ",")) and len(found["under"]) > len(title) + 2
        if any(map(str.isalnum, title)) and not is_row and not is_rule:
            level = levels.setdefault((found["mark"], bool(found["over"])), len(levels) + 1)
            yield Span(*trimmed(text, *found.span()), heading(title, level))


def heading(title: str, level: int) -> Paragraph:
    """A title such as "Note" is only a label."""
    title = one_line(FOOTNOTE.sub("", with_footnotes(title)))
    return Paragraph(title, 0 if REMARK.fullmatch(title) and level > 1 else min(level, 9))


def with_prose(text: str, marked: Iterable[Span]) -> list[Span]:
    """With the paragraphs and typed tables between them. Of two that overlap, the first counts."""
    spans: list[Span] = []
    done = 0
    for span in sorted(marked, key=lambda span: span.start):
        if span.start >= done:
            spans += [*text_spans(text, done, span.start), span]
            done = span.end
    return [*spans, *text_spans(text, done, len(text))]


def text_spans(text: str, start: int, end: int) -> Iterator[Span]:
    starts = [start + offset for offset in line_starts(text[start:end])]
    for first, after, grid in typed_tables(text[start:end].split("\n")):
        if table_paragraphs(grid, ""):
            yield from _prose(text, start, starts[first], is_above_table=True)
            start = starts[after] - 1
            yield Span(starts[first], start, grid)
    yield from _prose(text, start, end)


def _prose(text: str, start: int, end: int, is_above_table: bool = False) -> Iterator[Span]:
    spans = [trimmed(text, *found.span()) for found in PARAGRAPH.finditer(text, start, end)]
    if is_above_table and spans:  # its caption may follow a sentence with no blank line between
        first, last = spans[-1]
        if ends := list(_ENDS_LINE.finditer(text, first, last)):
            spans[-1:] = [(first, ends[-1].start() + 1), trimmed(text, ends[-1].end(), last)]
    for first, last in spans:
        written = text[first:last]
        yield Span(
            first, last, Paragraph(one_line(written), in_list=bool(LIST_MARK.match(written)))
        )


def spanned_document(text: str, spans: Sequence[Span]) -> Document:
    parts = [span.part for span in spans]
    outline, done = Outline(), 0
    for index, (start, end, _, is_rewritten) in enumerate(spans):
        part = parts[index]
        outline.skip(with_footnotes(text[done:start]))
        written = with_footnotes(text[start:end])
        if isinstance(part, Grid):
            grid, notes = _without_notes(part)
            rows = captioned(grid, parts, index) or grid.plain
            outline.write([*rows, *notes] if rows else [Paragraph(written, in_list=True)])
        elif is_rewritten or not part.text:
            outline.write([part])
        else:
            outline.add(written, part)
        # Several parts may be read from one piece of markup.
        has_text = isinstance(part, Grid) or part.text
        outline.skip("\n\n" if has_text and start == end else "")
        done = end
    outline.skip(with_footnotes(text[done:]))
    return outline.document()


def _without_notes(grid: Grid) -> tuple[Grid, list[Paragraph]]:
    """A cell keeps only a mark, and its footnote comes below the table."""
    marks: dict[str, str] = {}

    def marked(cell: str) -> str:
        if (whole := with_footnotes(cell)) == cell:
            return cell
        notes = (note.partition(" ")[2][:-1] for note in FOOTNOTE.findall(whole))
        own = [marks.setdefault(note, raised(str(len(marks) + 1))) for note in notes]
        return one_line(FOOTNOTE.sub("", whole)) + "".join(own)

    rows = [row._replace(cells=[*map(marked, row.cells)]) for row in grid.rows]
    return grid._replace(rows=rows), [Paragraph(f"{mark} {note}") for note, mark in marks.items()]


def line_starts(text: str) -> list[int]:
    """With one more for the end of the text."""
    return list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))


def read_code(data: bytes) -> Document:
    text = decode(data)
    blocks = (Block(*trimmed(text, *found.span())) for found in PARAGRAPH.finditer(text))
    return Document("", text, tuple(blocks), tuple(line_starts(text)[:-1]))
