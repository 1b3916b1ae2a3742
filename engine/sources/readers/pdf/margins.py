"""Drops running headers and footers, which would land in the middle of sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from engine.language import count_words
from engine.sources.readers.pdf.paragraphs import is_ended, stops_midway
from engine.sources.readers.pdf.values import Line
from engine.sources.tables.cells import UNITS, are_periods

_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"([-–—] ?)?(?:(?i:page) |[A-Z]-|第 ?)?\d{1,4}(?: ?(?:of|/) ?\d+| ?页)?(?(1) ?[-–—])"
    r"|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
)
_FOOTNOTE = re.compile(r"\d{1,3}[.)]? \D.*[.。]|[*†‡].+")
_OWN_NUMBER = re.compile(r"(?:^|[|·•–—] |[Pp]age )(\d{1,5})(?:$| [|·•–—/]| ?/| of \d)")
_NUMBERED_NAME = re.compile(r"(?:[^\d\s]+ |\D+(?:No\. |#| (?=(?:19|20)\d\d$)))(\d{1,9})")
_MARGIN = 0.13  # of a page's height
_OUTER_MARGIN = 0.07  # where no body stands
_MOST_LINES = 4  # at one edge
_NEAR = (-2, -1, 1, 2)  # pages; a book's left and right pages have different headers


class Margins:
    """What stands at the top and the foot of each page, to tell what is there again and again."""

    def __init__(
        self, pages: Mapping[int, list[Line]], heights: Mapping[int, float], body: float
    ) -> None:
        self._pages, self._heights, self._body = pages, heights, body
        self._edges = {page: [*_edge(lines), *_edge(lines[::-1])] for page, lines in pages.items()}
        repeated = (
            round(line.baseline)
            for page, lines in self._edges.items()
            for line in set(lines)
            if self._is_in_margin(line, page) and self._is_repeated(line, page)
        )
        self._places = {
            at for at, count in Counter(repeated).items() if count >= max(3, len(pages) / 3)
        }

    def parted(self, page: int) -> tuple[list[Line], list[Line], list[Line]]:
        """Without its running lines: what else is in the top margin, the body, and the foot."""
        lines = self._pages[page]
        running = {*self._running(lines, page), *self._running(lines[::-1], page)}
        body = [line for line in lines if line not in running]
        if not body and page == 1:  # or a file of like pages would have no text
            body = list(lines)
        count = self._interrupting(body, page) or int(self._is_stray(body, page))
        top, body = body[:count], body[count:]
        foot = [body.pop()] if self._is_stray(body[::-1], page) else []
        return top, body, foot

    def _running(self, lines: list[Line], page: int) -> list[Line]:
        """`lines` run inwards from one edge. The innermost that runs stands clear of the body."""
        count = 0
        for index, line in enumerate(_edge(lines)):
            following = lines[index + 1] if index + 1 < len(lines) else None
            if not self._may_run(line, page) or (following and _heads_table(line, following)):
                break
            if following and self._is_heading(line, following, page):
                break
            if not following or self._stands_clear(line, following, page):
                count = index + 1
        return lines[:count]

    def _stands_clear(self, line: Line, following: Line, page: int) -> bool:
        if _PAGE_NUMBER.fullmatch(line.text) and not line.text.isalnum():
            return True
        is_by_title = line.text.isdecimal() and following.size > 1.5 * line.size
        if is_by_title and self._counts_pages(line, page):
            return True
        is_wide = abs(line.baseline - following.baseline) > 1.15 * _pitch(self._pages[page])
        is_sure = self._counts_pages(line, page) or self._is_in_margin(line, page, _OUTER_MARGIN)
        return _are_apart(line, following) and (is_wide or is_sure)

    def _may_run(self, line: Line, page: int) -> bool:
        is_in_margin = self._is_in_margin(line, page)
        is_last = line is self._pages[page][-1] and line.baseline > 0.75 * self._heights[page]
        if is_last and line.text.isdecimal() and self._counts_pages(line, page):
            return True  # a slide's number may be in large type
        if line.size > 1.25 * self._body or UNITS.search(line.text) or _is_footnote(line):
            return False
        if _PAGE_NUMBER.fullmatch(line.text):
            return is_in_margin or is_last or self._counts_pages(line, page)
        if self._counts_pages(line, page) and (is_in_margin or self._is_repeated(line, page)):
            return True
        is_prose = count_words(line.text) > 10 and line.size > 0.95 * self._body
        if is_prose or line.size > 1.1 * self._body:
            is_in_margin = self._is_in_margin(line, page, _OUTER_MARGIN)
        is_known = self._is_repeated(line, page) or round(line.baseline) in self._places
        return is_in_margin and is_known and not self._opens(line, page)

    def _opens(self, line: Line, page: int) -> bool:
        """Whether it stands where the body of its neighbours does, as a repeated title would."""
        others = (self._pages.get(page + step, []) for step in _NEAR)
        return any(
            abs(one.baseline - line.baseline) < 2
            and len(one.text) > 40
            and not _are_apart(one, next_one)
            and not self._is_repeated(one, page)
            for lines in others
            for one, next_one in pairwise(lines[:2])
        )

    def _is_stray(self, lines: list[Line], page: int) -> bool:
        """A header that no other page repeats is kept, but out of the way of the body."""
        if len(lines) < 2 or lines[0].table or not _are_apart(lines[0], lines[1]):
            return False
        line = lines[0]
        is_near = abs(line.baseline - lines[1].baseline) < 1.15 * _pitch(lines)
        if is_near or self._is_heading(line, lines[1], page):
            return False
        is_note = line.baseline > lines[1].baseline and not line.text[:1].isalpha()
        is_small = line.size < 0.95 * self._body
        is_out = self._is_in_margin(line, page, 0.09 if is_small else 0.06)
        return (
            is_out and not is_note and line.size < 1.25 * self._body and not line.text[0].islower()
        )

    def _interrupting(self, lines: list[Line], page: int) -> int:
        """How many lines in the top margin stand within a sentence from the page before."""
        earlier = [one for one in self._pages.get(page - 1, ()) if one.size > 0.95 * self._body]
        ending = [one for one in earlier if is_ended(one) or stops_midway(one)][-1:]
        if not any(map(stops_midway, ending)):
            return 0
        for count, (line, following) in enumerate(pairwise(_edge(lines)), 1):
            is_text = line.text[0].islower() or is_ended(line) or stops_midway(line)
            if is_text or line.level or not self._is_in_margin(line, page):
                break
            if following.baseline - line.baseline > max(2 * line.size, 1.5 * _pitch(lines)):
                is_title = line.is_bold or line.size > 1.1 * self._body
                goes_on = following.text[:1].islower() or not is_title
                return count * (goes_on and len(following.chunks) == 1)
        return 0

    def _is_heading(self, line: Line, following: Line, page: int) -> bool:
        """Each page may open with a section of its own, such as "Article 2" or "Invoice 1041"."""
        is_near = 0 < following.baseline - line.baseline < 3 * line.size
        is_bold = line.is_bold and not following.is_bold and line.size >= following.size
        name = _NUMBERED_NAME.fullmatch(line.text) if line.baseline < following.baseline else None
        is_named = bool(name and int(name[1]) != page)
        is_set_off = is_named or (is_bold and is_near)
        if not is_set_off or len(line.chunks) > 1 or following.text[:1].islower():
            return False
        # A longer name with a rising number is a journal's.
        is_label = is_named or len(line.text.split()) <= 2
        is_again = any(
            other.text == line.text if is_label else is_same(line, other, step)
            for step, other in self._level_with(line, page)
        )
        has_page = bool(_PAGE_NUMBER.fullmatch(line.text) or _page_numbers(line))
        is_cut = any(map(stops_midway, self._pages.get(page - 1, [])[-1:]))
        return not (is_again or has_page or is_cut)

    def _is_in_margin(self, line: Line, page: int, share: float = _MARGIN) -> bool:
        return not share < (line.baseline - line.size / 2) / self._heights[page] < 1 - share

    def _level_with(self, line: Line, page: int) -> Iterator[tuple[int, Line]]:
        for step in _NEAR:
            for other in self._edges.get(page + step, ()):
                from_foot = self._heights[page + step] - self._heights[page]
                offset = other.baseline - line.baseline
                if min(abs(offset), abs(offset - from_foot)) < 3:
                    yield step, other

    def _is_repeated(self, line: Line, page: int) -> bool:
        return any(is_same(line, other, step) for step, other in self._level_with(line, page))

    def _counts_pages(self, line: Line, page: int) -> bool:
        """Whether it has a page number, whichever number the first page has."""
        own = _page_numbers(line)
        return any(
            any(number + step in _page_numbers(other) for number in own)
            and max(len(line.chunks), len(other.chunks)) <= 3
            for step, other in self._level_with(line, page)
        )


def is_same(line: Line, other: Line, step: int) -> bool:
    """Only a page number may differ: a table's rows are not footers."""
    if abs(line.size - other.size) > 1 or _shape(line.text) != _shape(other.text):
        return False
    pairs = zip(_NUMBER.findall(line.text), _NUMBER.findall(other.text), strict=True)
    changes = [int(theirs) - int(own) for own, theirs in pairs if own != theirs]
    return all(change in (step, 2 * step) for change in changes) and len(changes) <= 2


def _shape(text: str) -> str:
    return _NUMBER.sub("\0", text)


def _edge(lines: Sequence[Line]) -> list[Line]:
    edge = lines[:_MOST_LINES]
    return list(edge[: next((n for n, line in enumerate(edge) if line.table), len(edge))])


def _are_apart(one: Line, other: Line) -> bool:
    return abs(one.baseline - other.baseline) > 1.75 * min(one.size, other.size)


def _pitch(lines: list[Line]) -> float:
    steps = sorted(abs(one.baseline - other.baseline) for one, other in pairwise(lines))
    return steps[len(steps) // 3] if len(steps) > 2 else 0


def _page_numbers(line: Line) -> list[int]:
    ends = (line.chunks[0].text, line.chunks[-1].text)
    return [int(number) for text in ends for number in _OWN_NUMBER.findall(text)]


def _is_footnote(line: Line) -> bool:
    """Footnotes may count up with the pages too, or be the same on each."""
    is_close = all(b.left - a.right < 3 * line.size for a, b in pairwise(line.chunks))
    return line.words[0].shift > 0 or (is_close and bool(_FOOTNOTE.fullmatch(line.text)))


def _heads_table(line: Line, following: Line) -> bool:
    if len(line.chunks) < 2 or following.baseline < line.baseline:
        return False
    is_near = following.baseline - line.baseline < 2.5 * line.size
    is_alike = is_near and 2 < len(line.chunks) <= len(following.chunks)
    return is_alike or are_periods([chunk.text for chunk in line.chunks])
