"""Finds a table's title and its note on units in the paragraphs around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from engine.sources.document import Paragraph
from engine.sources.marks import with_footnotes
from engine.sources.tables.cells import UNITS, is_amount
from engine.sources.tables.grid import Grid, GridRow, table_paragraphs
from engine.text.sentences import one_line
from engine.values import TextKind

Part = Paragraph | Grid

PAGE_MARK = re.compile(
    r"\W*(?:page |F-|第 ?)?\d{1,3}(?: ?(?:of|/) ?\d+| ?页)?\W*|table of contents", re.I
)
CONTINUED = re.compile(r"(?:^|[-–—(,] ?)cont(?:inued|'?d)\b|[(（]续[)）]|续表", re.IGNORECASE)

_MOST_ABOVE = 4  # a company, a statement, a period and the units
_SHORT = 160  # characters
_INTRODUCES = re.compile(r"[:：]$|\btable\b|\bas follows\b|下表|如下", re.IGNORECASE)
_COMPANY = re.compile(r"^(?:[A-Z&]\S* ){1,5}(?i:inc|ltd|corp|co)\.$")
_NOTE = re.compile(r"[*†]|(?:notes?|sources?|注)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[a-z)%]\.) (?=[A-Z])|(?<=。)(?=.)")
_STATES_AMOUNT = re.compile(r"\d ?(?:%|[mb]illion|thousand|[万亿])|[$€£¥] ?[1-9]")


def with_rows(parts: Iterable[Part]) -> Iterator[Paragraph]:
    listed = _rejoined(parts)
    for index, part in enumerate(listed):
        if isinstance(part, Grid):
            yield from captioned(part, listed, index) or part.plain
        else:
            yield part


def _rejoined(parts: Iterable[Part]) -> list[Part]:
    """A filing closes its table at each page break, and opens another."""
    joined: list[Part] = []
    for part in parts:
        if not isinstance(part, Grid):
            joined.append(part)
            continue
        between = list(takewhile(_is_page_break, reversed(joined[-_MOST_ABOVE:])))
        place = len(joined) - len(between) - 1
        earlier = joined[place] if place >= 0 else None
        if isinstance(earlier, Grid) and (rows := _further(earlier, part)):
            plain = [*earlier.plain, *part.plain]
            joined[place] = earlier._replace(rows=[*earlier.rows, *rows], plain=plain)
        else:
            joined.append(part)
    return joined


def _is_page_break(part: Part) -> bool:
    if isinstance(part, Grid):
        return False
    is_short = len(part.text) <= _SHORT
    return not part.text or bool(
        PAGE_MARK.fullmatch(part.text) or (is_short and CONTINUED.search(part.text))
    )


def _further(earlier: Grid, later: Grid) -> list[GridRow]:
    """The rows that carry on from `earlier`, if `later` has the same headers or none."""
    old, new = ([row for row in grid.rows if row.texts] for grid in (earlier, later))
    if later.caption or later.starts_with_headers or not (old and new):
        return []
    same = len(
        list(takewhile(lambda pair: pair[0].cells == pair[1].cells, zip(old, new, strict=False)))
    )
    first = next((row for row in new[same:] if len(row.texts) > 1), GridRow([]))
    fits = len(first.cells) == len(old[-1].cells) and any(map(is_amount, first.cells[1:]))
    return new[same:] if fits and not first.is_header else []


def captioned(grid: Grid, parts: Sequence[Part], index: int) -> list[Paragraph]:
    """The paragraphs of `grid`, which stands at `index`."""
    above = list(_titles(parts[max(index - _MOST_ABOVE, 0) : index]))[::-1]
    if grid.caption:
        grid = grid._replace(caption=with_footnotes(grid.caption))
        above = [text for text in above if UNITS.search(text) and not UNITS.search(grid.caption)]
    return table_paragraphs(grid, " ".join(above), _note(parts[index + 1 : index + 4]))


def _titles(above: Sequence[Part]) -> Iterator[str]:
    """From the nearest upwards."""
    is_titled = is_introduced = False
    for distance, part in enumerate(reversed(above)):
        if isinstance(part, Grid) or part.kind == TextKind.CODE:
            return
        text = one_line(with_footnotes(part.text)).strip("*_# ")
        *earlier, last = _SENTENCE_END.split(text)
        ends_sentence = text.endswith((".", "。")) and not _COMPANY.search(text)
        is_note_of_other = _NOTE.match(text) and any(isinstance(one, Grid) for one in above)
        if not text or part.kind == TextKind.NAVIGATION:
            continue
        if PAGE_MARK.fullmatch(text) or is_note_of_other or (is_titled and ends_sentence):
            return
        if is_introduced and not (part.is_heading or UNITS.search(text)):
            return
        is_line = len(text) <= _SHORT and not ends_sentence and _is_bare(text)
        if part.is_heading or (is_line and not (part.in_list and distance)):
            yield text[:_SHORT]
        elif len(last) <= 2 * _SHORT and _is_about_table(last, distance):
            yield last
            if earlier:
                return
        else:
            return
        is_introduced = is_introduced or text.endswith((":", "："))
        is_titled = is_titled or not UNITS.search(text)
        if part.is_heading and is_titled:
            return


def _is_bare(text: str) -> bool:
    """An amount in a caption would lend its scale to every row."""
    return not _STATES_AMOUNT.search(text) and sum(map(is_amount, text.split()[-2:])) < 2


def _is_about_table(sentence: str, distance: int) -> bool:
    introduces = distance < 2 and _INTRODUCES.search(sentence)
    return bool(UNITS.search(sentence) or introduces) and _is_bare(sentence)


def _note(below: Sequence[Part]) -> str:
    if not below or isinstance(below[0], Grid) or below[0].is_heading:
        return ""
    text = one_line(with_footnotes(below[0].text)).strip("_ ")
    is_of_next = any(isinstance(part, Grid) for part in below[1:2]) and not _NOTE.match(text)
    is_title = re.match(r"\W*(?:table|表) ?\d", text, re.I) and len(below) > 1
    if is_of_next or (is_title and any(isinstance(part, Grid) for part in below)):
        return ""
    notes = (one for one in _SENTENCE_END.split(text)[:2] if UNITS.search(one) and _is_bare(one))
    return next((note for note in notes if len(note) <= _SHORT), "")
