"""Cuts a document into passages of about a paragraph or two."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from engine.language import is_chinese
from engine.sources.document import Block, Document
from engine.sources.marks import FOOTNOTE
from engine.text.sentences import PARAGRAPH, ROW, Span, one_line, sentence_spans
from engine.values import Passage, TextKind

# About 200 tokens in either script: several fit a 4k window, and one fits an entailment model's.
MAX_CHARACTERS = 900
MAX_CHINESE_CHARACTERS = 350
_LONGEST_ROW = 1500


def cut_passages(document: Document, source: int) -> list[Passage]:
    limit = MAX_CHINESE_CHARACTERS if is_chinese(document.text[:2000]) else MAX_CHARACTERS
    pieces = _pieces(document, limit)
    return [
        Passage(
            source=source,
            title=document.title,
            start=block.start,
            text=document.text[block.start : block.end],
            heading=block.heading,
            lead=block.lead,
            page=page_at(document.page_starts, block.start),
            kind=block.kind,
        )
        for block in _joined(pieces, limit, document.page_starts)
    ]


def paragraphs(passage: Passage) -> list[Passage]:
    return [passage.cut(*found.span()) for found in PARAGRAPH.finditer(passage.text)]


def page_at(page_starts: Sequence[int], offset: int) -> int | None:
    return bisect_right(page_starts, offset) or None


def page_range(page_starts: Sequence[int], start: int, end: int) -> str:
    """Such as "4" or, across a page break, "4-5". Empty for a document without pages."""
    pages = dict.fromkeys(page_at(page_starts, offset) for offset in (start, end - 1))
    return "-".join(str(page) for page in pages if page)


def _pieces(document: Document, limit: int) -> Iterator[Block]:
    for block in document.blocks:
        length = block.end - block.start
        if length <= limit or (length <= _LONGEST_ROW and _is_row(block)):
            yield block
        else:
            yield from _sentences(document.text, block, limit)


def _sentences(text: str, block: Block, limit: int) -> Iterator[Block]:
    if _is_row(block):  # a part of one lines up with no header, so it is read as prose
        lead = one_line(block.lead.replace("|", " "))[-_LONGEST_ROW // 3 :]
        block = block._replace(start=block.start + 2, end=block.end - 2, lead=lead)
    own = text[block.start : block.end]
    for start, end in _with_their_footnotes(own, short_spans(own, limit), limit):
        yield block._replace(start=block.start + start, end=block.start + end)


def _with_their_footnotes(text: str, spans: Iterator[Span], limit: int) -> list[Span]:
    notes = [found.span() for found in FOOTNOTE.finditer(text)]
    joined: list[Span] = []
    for start, end in spans:
        is_in_note = any(first <= start < last for first, last in notes)
        if joined and is_in_note and end - joined[-1][0] <= 2 * limit:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _is_row(block: Block) -> bool:
    return "|" in block.lead and bool(ROW.search(block.lead))


def short_spans(text: str, limit: int) -> Iterator[Span]:
    """The text's sentences, with any that is longer than `limit` cut at a line end or a space."""
    for start, end in sentence_spans(text):
        while end - start > limit:
            cut = _last_break(text, start, start + limit)
            yield start, cut
            start = cut + text[cut].isspace()
        yield start, end


def _last_break(text: str, start: int, end: int) -> int:
    breaks = (text.rfind(mark, (start + end) // 2, end) for mark in "\n ")
    return next((offset for offset in breaks if offset >= 0), end)


def _joined(blocks: Iterator[Block], limit: int, page_starts: Sequence[int]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        if joined and _belongs_with(joined[-1], block, limit, page_starts):
            kind = block.kind if block.kind == joined[-1].kind else TextKind.TEXT
            joined[-1] = joined[-1]._replace(end=block.end, kind=kind)
        else:
            joined.append(block)
    return joined


def _belongs_with(earlier: Block, block: Block, limit: int, page_starts: Sequence[int]) -> bool:
    """Neighbours under one heading do. A new list starts a new passage, with its lead.

    A table's rows join only the next rows on their page that have the same lead.
    """
    if earlier.heading != block.heading or _is_navigation(earlier) != _is_navigation(block):
        return False
    length, fits = earlier.end - earlier.start, block.end - earlier.start <= limit
    if _is_row(earlier) or _is_row(block):
        same_page = page_at(page_starts, block.start) == page_at(page_starts, earlier.start)
        return fits and same_page and block.lead == earlier.lead and block.start <= earlier.end + 1
    # A term, a question or a label says nothing without what follows it.
    if length <= limit // 6:
        return block.start - earlier.end <= limit // 6
    return fits and (block.lead in ("", earlier.lead) or length <= limit // 4)


def _is_navigation(block: Block) -> bool:
    return block.kind == TextKind.NAVIGATION
