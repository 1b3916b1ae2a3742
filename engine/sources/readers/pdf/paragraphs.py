"""Gathers a column's lines into paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.language import count_words
from engine.sources.readers.hyphens import UNSPACED
from engine.sources.readers.pdf.lines import is_right_to_left
from engine.sources.readers.pdf.values import (
    BULLET,
    CAPTION,
    MARKER,
    PENDING_NOTE,
    Column,
    Group,
    Line,
)

_ENDED = re.compile(r"[.!?:。！？：；؟][\"'”’)）\]」]*(?:\^\S+)?$")
_WIDE_GAP = 2.5  # type sizes
_NARROWEST = 11  # type sizes; lines that are all shorter are a list or an address


def is_ended(line: Line) -> bool:
    return bool(_ENDED.search(PENDING_NOTE.sub("", line.text)[-30:]))


def is_open(line: Line) -> bool:
    """Whether its last character is one that a sentence may go on after."""
    last = line.text[-1:]
    return last.islower() or last in ",-‐" or bool(UNSPACED.match(last))


def stops_midway(line: Line) -> bool:
    """Whether it is a line of prose whose sentence has yet to end."""
    is_prose = len(line.chunks) == 1 and count_words(line.text) > 5 and not line.is_bold
    return is_prose and is_open(line) and not is_ended(line)


def is_spread(line: Line) -> bool:
    """Whether it is a row of labels and values, and no line of prose."""
    chunks = line.chunks[1:] if MARKER.fullmatch(line.chunks[0].text) else line.chunks
    gaps = [b.left - a.right for a, b in pairwise(chunks)]
    is_justified = (
        len(gaps) > 1 and max(gaps) - min(gaps) < 0.2 * line.size and max(gaps) < 4 * line.size
    )
    return any(gap > _WIDE_GAP * line.size for gap in gaps) and not is_justified


def pitches_of(columns: Sequence[Column]) -> dict[int, float]:
    """For each type size, the usual step from a line to the next within a sentence."""
    steps: dict[int, Counter[int]] = defaultdict(Counter)
    for column in columns:
        for upper, lower in pairwise(column.lines):
            if len(upper.text) > 20 and len(upper.chunks) == 1 and _runs_on(upper, lower):
                steps[round(upper.size)][round(lower.baseline - upper.baseline)] += 1
    return {size: min(own.most_common(1)[0][0], 3 * size) for size, own in steps.items()}


def _runs_on(upper: Line, lower: Line) -> bool:
    first = lower.text[:1]
    return first.isalpha() and not first.isupper() and not is_ended(upper)


def groups_in(column: Column, pitches: dict[int, float]) -> Iterator[Group]:
    if column.recognised:
        yield Group([], [column.page], recognised=column.recognised)
    group: Group | None = None
    for index, line in enumerate(column.lines):
        if group and _belongs(group, line, pitches.get(round(line.size), 1.3 * line.size)):
            group.lines.append(line)
            group.pages.append(column.page)
        else:
            if group:
                yield group
            group = Group([line], [column.page], column.is_aside)
        around = column.lines[max(index - 8, 0) : index + 9]
        group.edge = max(one.right for one in around if one is line or not one.table)
    if group:
        yield group


def _belongs(group: Group, line: Line, pitch: float) -> bool:
    last = group.lines[-1]
    step = line.baseline - last.baseline
    if (
        last.table
        or line.table
        or last.level != line.level
        or last.is_navigation
        or line.is_navigation
    ):
        return False
    if line.level:
        return not line.starts_heading and step < 2.2 * line.size
    if group.is_code:
        return line.is_code and step < 3.2 * pitch
    if not is_same_type(last, line) or step > max(1.2 * pitch + 0.5, 1.45 * line.size):
        return (
            is_same_type(last, line)
            and step < 1.7 * pitch
            and _runs_on(last, line)
            and is_full(group, line)
        )
    if line.is_code:
        is_prose = not is_ended(last) and not CAPTION.match(last.text) and line.left < last.left + 1
        return is_prose and is_full(group, line)
    if is_spread(line) or starts_item(group, line) or (CAPTION.match(line.text) and is_ended(last)):
        return False
    if is_spread(last):
        return abs(line.left - last.chunks[-1].left) < line.size and not is_ended(last)
    return _goes_on(group, line)


def _goes_on(group: Group, line: Line) -> bool:
    last, reaches_edge = group.lines[-1], is_full(group, line)
    indent = last.right - line.right if is_right_to_left(line.text) else line.left - last.left
    if not is_ended(last):
        is_cut = count_words(last.text) > 2 and (last.text[-1].islower() or last.text[-1] in ",-‐")
        if is_cut and not line.text[0].isupper() and not UNSPACED.match(line.text):
            return True
        if len(last.text) > 25 and UNSPACED.match(last.text[-1]) and UNSPACED.match(line.text):
            return last.is_bold == line.is_bold
        is_large = line.size > 14 and line.text[0].islower()
        return (reaches_edge or is_large) and (last.is_bold == line.is_bold or _runs_on(last, line))
    if line.words[0].is_bold and not last.words[-1].is_bold and group.lines[0].words[0].is_bold:
        return False  # each starts with a label
    is_first = len(group.lines) == 1
    is_hanging = is_first and (MARKER.match(last.text) or line.text[0].islower())
    if indent > 0.7 * line.size and not is_hanging:
        return False
    return reaches_edge and last.is_bold == line.is_bold and (is_first or indent > -0.7 * line.size)


def is_same_type(one: Line, other: Line) -> bool:
    slack = 0.2 if one.is_monospaced != other.is_monospaced else 0.07
    return abs(one.size - other.size) <= slack * max(one.size, other.size)


def is_full(group: Group, following: Line) -> bool:
    """Whether the group's last line ends because the next word would not have fitted."""
    last, word = group.lines[-1], following.words[0]
    if is_right_to_left(last.text):
        return last.right - last.left > 20 * last.size and not is_ended(last)
    width = group.edge - last.left
    needed = following.size if UNSPACED.match(word.text) else word.right - word.left
    slack = 0.08 if is_ended(last) else 0.2
    return (
        width > _NARROWEST * last.size
        and group.edge - last.right < needed + last.size + slack * width
    )


def starts_item(group: Group, line: Line) -> bool:
    """A wrapped line may start with "12." or "(a)" too."""
    if len(line.chunks) == 2 and line.chunks[0].text.isdecimal() and len(line.chunks[0].text) < 3:
        return True
    marker = MARKER.match(line.text)
    if not marker or line.text[marker.end() : marker.end() + 1].strip():
        return bool(
            BULLET.match(line.text) or (marker and UNSPACED.search(line.text[: marker.end() + 1]))
        )
    last = group.lines[-1]
    is_in_list = MARKER.match(group.lines[0].text) and line.left < group.lines[0].left + line.size
    is_cut = not is_ended(last) and last.text[-1] != ";" and is_full(group, line)
    if marker[0].startswith("["):  # a citation, unless it stands in a list of them
        return group.lines[0].text.startswith("[") or not is_full(group, line)
    if marker[0][-1].isdigit():  # a figure such as 2.5, unless a heading follows
        return line.text[marker.end() + 1 : marker.end() + 2].isupper() and not is_cut
    return bool(BULLET.match(line.text) or is_in_list or not is_cut)
