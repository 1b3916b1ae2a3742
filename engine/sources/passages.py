"""Cuts a document into passages of about a paragraph or two."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from engine.language import is_chinese
from engine.sources.document import Block, Document
from engine.text.sentences import PARAGRAPH, ROW, Span, one_line, sentence_spans
from engine.values import Passage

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
        lead = one_line(block.lead.replace("|", " "))[-200:]
        block = block._replace(start=block.start + 2, end=block.end - 2, lead=lead)
    for start, end in short_spans(text[block.start : block.end], limit):
        yield block._replace(start=block.start + start, end=block.start + end)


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


def _joined(blocks: Iterator[Block], limit: int, page_starts: Sequence[int]) -> Iterator[Block]:
    """Joins neighbours under one heading. A new list starts a new passage, with its lead.

    A table's rows join only the next rows on their page that have the same lead.
    """
    first = next(blocks, None)
    if first is None:
        return
    end, in_table = first.end, _is_row(first)
    for block in blocks:
        starts_list = block.lead not in ("", first.lead) and end - first.start > limit // 4
        is_apart = block.heading != first.heading or block.end - first.start > limit or starts_list
        if in_table or _is_row(block):
            is_turned = page_at(page_starts, block.start) != page_at(page_starts, first.start)
            is_apart = is_apart or is_turned or block.lead != first.lead or block.start > end + 1
        if is_apart:
            yield first._replace(end=end)
            first, in_table = block, _is_row(block)
        end = block.end
    yield first._replace(end=end)
