"""Where the words of a PDF's page stand."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

import pypdfium2

from engine.sources.tables.aligned import Chunk, Line
from engine.sources.tables.cells import is_amount
from engine.text.sentences import Span

# A leader or a rule typed with dots or underscores parts words as a gap does.
_LEADER = re.compile(r"[.·]{3,}|…{2,}|[.·](?: [.·]){2,}|[-_=]{4,}")
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_GAP = 0.7  # of a line's height, which is wider than a space even in Courier


class Layout(NamedTuple):
    text: str
    lines: list[Line]
    """From the top, whatever order they were drawn in."""
    spans: list[list[Span]]
    """Where each line's words are in `text`."""
    height: float


class _Word(NamedTuple):
    chunk: Chunk
    middle: float
    height: float
    span: Span


def layout_of(page: pypdfium2.PdfPage, letters: pypdfium2.PdfTextPage) -> Layout:
    count = letters.count_chars()
    text = letters.get_text_range()
    if len(text) != count:  # offsets must be PDFium's own
        codes = (pypdfium2.raw.FPDFText_GetUnicode(letters, n) for n in range(count))
        text = "".join(" " if 0xD800 <= code < 0xE000 else chr(code % 0x110000) for code in codes)
    rows: list[list[_Word]] = []
    for word in sorted(_words(page, letters, text), key=lambda word: word.middle):
        if rows and _is_level(rows[-1][len(rows[-1]) // 2], word):
            rows[-1].append(word)
        else:
            rows.append([word])
    lines = [_line(sorted(row)) for row in rows]
    return Layout(text, lines, [[word.span for word in row] for row in rows], page.get_height())


def without_leaders(text: str) -> str:
    return _LEADER.sub(lambda found: " " * len(found[0]), text)


def _words(page: pypdfium2.PdfPage, letters: pypdfium2.PdfTextPage, text: str) -> Iterator[_Word]:
    turns, (x0, y0, x1, y1) = page.get_rotation() // 90, page.get_bbox()
    width, height = (y1 - y0, x1 - x0) if turns % 2 else (x1 - x0, y1 - y0)

    def letter(index: int) -> _Word:
        left, bottom, right, top = letters.get_charbox(index, loose=True)
        insets = [left - x0, y1 - top, x1 - right, bottom - y0]
        left, top, right, bottom = insets[-turns:] + insets[:-turns]
        chunk = Chunk(left, width - right, text[index])
        return _Word(chunk, (top + height - bottom) / 2, height - bottom - top, (index, index + 1))

    for found in _WORD.finditer(without_leaders(text)):
        start, end = found.span()
        first, last = letter(start), letter(end - 1)
        if found[0].isascii() and found[0].isalpha() and _is_level(first, last):
            yield _word(first, last, text)
            continue
        # PDFium may run cells together, and give 890 above 7 as 8907.
        for before, after in pairwise(map(letter, range(start, end))):
            gap = after.chunk.left - before.chunk.right
            is_raised = after.height < 0.8 * before.height and before.chunk.text.isdigit()
            if not _is_level(before, after) or gap > _GAP * before.height or is_raised:
                yield _word(first, before, text)
                first = after
        yield _word(first, last, text)


def _is_level(one: _Word, other: _Word) -> bool:
    return abs(one.middle - other.middle) < 0.4 * max(one.height, other.height)


def _word(first: _Word, last: _Word, text: str) -> _Word:
    start, end = first.span[0], last.span[1]
    left, right = min(first.chunk.left, last.chunk.left), max(first.chunk.right, last.chunk.right)
    return first._replace(chunk=Chunk(left, right, text[start:end]), span=(start, end))


def _line(words: list[_Word]) -> Line:
    height = median_high(word.height for word in words)
    chunks = [words[0].chunk]
    for before, word in pairwise(words):
        last, (left, right, text) = chunks[-1], word.chunk
        is_spaced = left - last.right > 0.1 * height and not text.startswith(")")
        if left - last.right > _GAP * height or (len(chunks) > 1 and _are_two(last.text, text)):
            chunks.append(word.chunk)
        else:
            is_raised = text[0].isdigit() and not is_spaced and word.height < 0.8 * before.height
            mark = " " if is_spaced else "^" * (is_raised and word.middle < before.middle)
            chunks[-1] = Chunk(last.left, right, last.text + mark + text)
    return Line(chunks, median_high(word.middle for word in words), height)


def _are_two(figure: str, following: str) -> bool:
    """Crowded columns leave only a space between "$4,120" and "$3,890", as within "4 120"."""
    is_next = following[0] in "$€£¥" or (
        is_amount(following) and "," in figure and "," in following
    )
    return is_next and is_amount(figure)
