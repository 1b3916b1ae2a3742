"""Tells a table of contents or an index from a table of figures."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from engine.sources.readers.pdf.values import Column, Line

_TITLE = re.compile(
    r"(?:table of )?contents|(?:\w+ )?index|list of (?:figures|tables)|目 ?[录錄次]|索 ?引"
    r"|inhalt(?:sverzeichnis)?|sommaire|table des matières|[íi]ndice",
    re.IGNORECASE,
)
_PAGE = re.compile(r"(\d{1,4})(?:[-–]\d{1,4})?(?:, ?\d{1,4}(?:[-–]\d{1,4})?)*|[ivxl]{1,6}")
_INDEX_ENTRY = re.compile(r"\D.*?[^\d,], (\d{1,4})(?:[-–]\d{1,4})?(?:, \d{1,4}(?:[-–]\d{1,4})?)*,?")
_MOST_BETWEEN = 3  # lines
_MANY = 8  # entries


def mark_navigation(columns: Sequence[Column], page_count: int) -> None:
    lines = [line for column in columns if not column.is_aside for line in column.lines]
    entries = [(n, page) for n, line in enumerate(lines) if (page := _page_named(line)) is not None]
    run = 0
    runs = [
        run := run + (b[0] - a[0] > _MOST_BETWEEN + 1) for a, b in pairwise(entries[:1] + entries)
    ]
    for _, group in groupby(zip(runs, entries, strict=True), key=lambda pair: pair[0]):
        places, pages = zip(*(entry for _, entry in group), strict=True)
        own = lines[places[0] : places[-1] + 1]
        above = lines[max(places[0] - _MOST_BETWEEN, 0) : places[0]]
        titles = [line for line in above if _TITLE.fullmatch(line.text)]
        if 2 * len(pages) >= len(own) and _is_navigation(own, pages, bool(titles), page_count):
            for line in own:
                line.is_navigation = not line.table and not _TITLE.fullmatch(line.text)
                line.is_code = False
            for title in titles:  # in any other type it is a heading
                title.is_navigation = title.size == own[0].size and not title.is_bold


def _page_named(line: Line) -> int | None:
    *names, last = line.chunks
    if entry := _INDEX_ENTRY.fullmatch(line.text):
        return int(entry[1])
    page = _PAGE.fullmatch(last.text.lstrip(". "))
    if not page or not 0 < len(names) <= 3 or not any(map(str.isalpha, names[-1].text)):
        return None
    return int(page[1] or 0)


def _is_navigation(
    lines: list[Line], pages: Sequence[int], is_titled: bool, page_count: int
) -> bool:
    ascends = sum(a <= b for a, b in pairwise(pages)) >= 0.85 * (len(pages) - 1)
    are_pages = sorted(pages)[len(pages) * 9 // 10] <= page_count + 2
    is_led = 2 * sum(any(word.is_leader for word in line.words) for line in lines) > len(pages)
    is_index = 2 * sum(bool(_INDEX_ENTRY.fullmatch(line.text)) for line in lines) > len(pages)
    if is_titled:
        return len(pages) > 1 and (ascends or is_led or is_index)
    return are_pages and (
        (is_led and ascends and len(pages) > 2) or (len(pages) > 2 * _MANY and (is_led or is_index))
    )
