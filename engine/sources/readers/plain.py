"""Markdown, text and source code. Their text is stored as written, except for tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.sources.document import Block, Document, Outline, Paragraph
from engine.sources.readers.dates import loose_date
from engine.sources.readers.markdown_source import front_matter, visible
from engine.sources.tables.captions import Part, captioned
from engine.sources.tables.grid import table_paragraphs
from engine.sources.tables.typed import barred_grid, typed_tables
from engine.text.decoding import decode
from engine.text.sentences import LIST_MARK, PARAGRAPH, one_line, trimmed

_Placed = tuple[int, int, Part]

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")
_MARKDOWN_BLOCKS = {
    "heading_open",
    "paragraph_open",
    "fence",
    "code_block",
    "html_block",
    "table_open",
}
_ENDS_LINE = re.compile(r"(?<!Inc|Ltd)[.。] *\n")


def read_markdown(data: bytes) -> Document:
    return markdown_document(decode(data))


def markdown_document(written: str) -> Document:
    meta, text = front_matter(written), visible(written)
    tokens = _MARKDOWN.parse(text)
    titles = (inner.content for token, inner in pairwise(tokens) if token.tag == "h1")
    return replace(
        _document(text, list(_markdown_parts(text, tokens))),
        title=one_line(next(titles, meta.get("title", ""))),
        url=meta.get("url") or meta.get("source", ""),
        author=meta.get("publisher") or meta.get("author", ""),
        published=loose_date(meta.get("date", "")),
    )


def _markdown_parts(text: str, tokens: Sequence[Token]) -> Iterator[_Placed]:
    line_starts = _line_starts(text)
    for index, token in enumerate(tokens):
        if token.type not in _MARKDOWN_BLOCKS or token.map is None:
            continue
        start, end = trimmed(text, line_starts[token.map[0]], line_starts[token.map[1]])
        if token.type == "heading_open":
            yield start, end, Paragraph(one_line(tokens[index + 1].content), int(token.tag[1]))
        elif token.type == "table_open":
            yield (
                start,
                end,
                barred_grid([line.lstrip("> ") for line in text[start:end].split("\n")]),
            )
        elif token.type == "paragraph_open" and not token.level and "|" in text[start:end]:
            yield from _text_parts(text, start, end)
        else:
            in_list = token.level > 0 or token.type != "paragraph_open"
            yield start, end, Paragraph(one_line(text[start:end]), in_list=in_list)


def read_text(data: bytes) -> Document:
    return with_tables(decode(data))


def with_tables(text: str) -> Document:
    """Raw text, with any tables typed in it in the stored form."""
    return _document(text, list(_text_parts(text, 0, len(text))))


def _text_parts(text: str, start: int, end: int) -> Iterator[_Placed]:
    line_starts = [start + offset for offset in _line_starts(text[start:end])]
    for first, after, grid in typed_tables(text[start:end].split("\n")):
        if table_paragraphs(grid, ""):
            yield from _prose(text, start, line_starts[first], is_above_table=True)
            start = line_starts[after] - 1
            yield line_starts[first], start, grid
    yield from _prose(text, start, end)


def _prose(text: str, start: int, end: int, is_above_table: bool = False) -> Iterator[_Placed]:
    spans = [trimmed(text, *found.span()) for found in PARAGRAPH.finditer(text, start, end)]
    if is_above_table and spans:  # its caption may follow a sentence with no blank line between
        first, last = spans[-1]
        if ends := list(_ENDS_LINE.finditer(text, first, last)):
            spans[-1:] = [(first, ends[-1].start() + 1), trimmed(text, ends[-1].end(), last)]
    for first, last in spans:
        written = text[first:last]
        yield first, last, Paragraph(one_line(written), in_list=bool(LIST_MARK.match(written)))


def _document(text: str, placed: Sequence[_Placed]) -> Document:
    parts = [part for _, _, part in placed]
    outline, done = Outline(), 0
    for index, (start, end, part) in enumerate(placed):
        outline.skip(text[done:start])
        if isinstance(part, Paragraph):
            outline.add(text[start:end], part)
        elif rows := captioned(part, parts, index):
            outline.write(rows)
        else:
            outline.add(text[start:end], Paragraph(text[start:end], in_list=True))
        done = end
    outline.skip(text[done:])
    return outline.document()


def _line_starts(text: str) -> list[int]:
    """With one more for the end of the text."""
    return list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))


def read_code(data: bytes) -> Document:
    text = decode(data)
    blocks = (Block(*trimmed(text, *found.span())) for found in PARAGRAPH.finditer(text))
    return Document("", text, tuple(blocks), tuple(_line_starts(text)[:-1]))
