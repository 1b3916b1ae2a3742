"""Joins the two halves of a paragraph in which a column or a page ends."""

from collections.abc import Sequence

from engine.language import count_words
from engine.sources.readers.hyphens import UNSPACED
from engine.sources.readers.pdf.paragraphs import (
    groups_in,
    is_ended,
    is_full,
    is_open,
    is_same_type,
    is_spread,
    pitches_of,
    starts_item,
)
from engine.sources.readers.pdf.values import CAPTION, MARKER, Column, Group

_MOST_FLOATS = 60


def groups_of(columns: Sequence[Column], body: float) -> list[Group]:
    pitches = pitches_of(columns)
    groups: list[Group] = []
    for column in columns:
        own = list(groups_in(column, pitches))
        if not column.is_aside:
            _carry_on(groups, own, body)
        groups += own
    return groups


def _carry_on(groups: list[Group], following: list[Group], body: float) -> None:
    """Moves the rest of a paragraph to its start, past the tables and captions between them."""
    starts = (n for n in range(len(groups) - 1, -1, -1) if not _floats(groups[n], body))
    place = next(starts, -1)
    index = next((n for n, group in enumerate(following) if not _floats(group, body)), -1)
    if place < 0 or index < 0 or len(groups) - place > _MOST_FLOATS:
        return
    start, rest = groups[place], following[index]
    is_direct = not index and all(group.is_aside for group in groups[place + 1 :])
    if not start.lines or not rest.lines or rest.pages[0] > start.pages[-1] + 1:
        return
    if not _is_rest(start, rest, is_direct):
        return
    # What stood between them on the earlier page must not seem to be on the later one.
    count = sum(group.pages[0] == start.pages[0] < rest.pages[0] for group in groups[place + 1 :])
    groups.insert(place + count, groups.pop(place))
    start.lines += rest.lines
    start.pages += rest.pages
    start.edge = rest.edge
    del following[index]


def _floats(group: Group, body: float) -> bool:
    if not group.lines or group.is_code:
        return False
    first = group.lines[0]
    is_label = first.size < 0.85 * body and len(group.lines) == 1 and not first.text[:1].islower()
    return group.is_aside or bool(first.table or CAPTION.match(first.text)) or is_label


def _is_rest(start: Group, rest: Group, is_direct: bool) -> bool:
    last, line = start.lines[-1], rest.lines[0]
    if start.is_code or rest.is_code:
        return start.is_code and rest.is_code and is_direct
    if any(one.level or one.is_navigation or is_spread(one) for one in (last, line)):
        return False
    if is_ended(last) or not is_same_type(last, line) or starts_item(start, line):
        return False
    if (marker := MARKER.match(line.text)) and line.text[marker.end() :].lstrip()[:1].isupper():
        return False
    words = sum(count_words(one.text) for one in start.lines)
    if line.text[0].islower() or last.is_bold != line.is_bold:
        return line.text[0].islower() and words > 1
    is_cut = is_open(last)
    is_prose = is_ended(rest.lines[-1]) or len(rest.lines) > 1
    if line.text[0].isupper() or UNSPACED.match(line.text):  # then it may be a heading or a label
        is_likely = is_prose and (is_direct or len(start.lines) > 1)
        return is_likely and words > 3 and (is_cut or is_full(start, line))
    return words > 2 and (is_cut or (is_direct and is_full(start, line)))
