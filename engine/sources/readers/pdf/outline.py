"""Finds the lines that a PDF's bookmarks name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pypdfium2

from engine.sources.document import TERM_LEVEL
from engine.sources.readers.pdf.values import Column, Line

_MOST_LINES = 3


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int


def bookmarks(pdf: pypdfium2.PdfDocument) -> Iterator[Bookmark]:
    for entry in pdf.get_toc():
        if (target := entry.get_dest()) and (index := target.get_index()) is not None:
            yield Bookmark(entry.get_title(), min(entry.level + 1, TERM_LEVEL - 1), index + 1)


def mark_bookmarked(columns: Sequence[Column], outline: Sequence[Bookmark]) -> None:
    pages: dict[int, list[Line]] = defaultdict(list)
    for column in columns:
        pages[column.page] += [line for line in column.lines if not line.is_navigation]
    keys = {page: [_key(line.text) for line in pages[page]] for page in {b.page for b in outline}}
    for title, level, page in outline:
        lines = pages[page]
        found = [lines[start:end] for start, end in _spelling(_key(title), keys[page])]
        free = (own for own in found if not any(line.is_bookmarked for line in own))
        for index, line in enumerate(max(free, key=_prominence, default=[])):
            line.level, line.is_bookmarked, line.starts_heading, line.is_code = (
                level,
                True,
                not index,
                False,
            )


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _spelling(title: str, keys: list[str]) -> Iterator[tuple[int, int]]:
    """Runs of lines that spell the title. Either of the two may lack the other's number."""
    for start in range(len(keys) if title else 0):
        for end in range(start + 1, min(start + _MOST_LINES, len(keys)) + 1):
            own = "".join(keys[start:end])
            short, long = sorted((own, title), key=len)
            number = long.removesuffix(short)
            is_number = re.fullmatch(
                r"(?:chapter|part|appendix|section|第)?(?:[a-z]?\d*|[ivx]+)[章节]?", number
            )
            if keys[start] and keys[end - 1] and long.endswith(short) and is_number:
                yield start, end


def _prominence(lines: list[Line]) -> tuple[float, bool, int]:
    return round(min(line.size for line in lines)), all(line.is_bold for line in lines), len(lines)
