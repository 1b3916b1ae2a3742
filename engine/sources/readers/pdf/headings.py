"""Gives headings and terms their levels, by their type where no outline or tag states them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.language import count_words
from engine.sources.document import REMARK, TERM_LEVEL
from engine.sources.readers.pdf.paragraphs import is_ended, is_spread
from engine.sources.readers.pdf.values import CAPTION, MARKER, Group
from engine.sources.tables.cells import UNITS, is_amount

_NUMBERED = re.compile(
    r"(?P<dotted>(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2})*)\.? +(?![a-z])\D"
    r"|第.{1,4}?(?:(?P<chapter>[章篇])|(?P<part>节))|(?P<first>[一二三四五六七八九十]+、)"
    r"|(?P<second>[(（][一二三四五六七八九十]+[)）])"
)
_CHINESE_DEPTHS = {"chapter": 1, "part": 2, "first": 3, "second": 4}
_LABEL = re.compile(rf"{REMARK.pattern}|\W*(?:notes|example|see also)\W*", re.IGNORECASE)
_MOST_LINES = 3
_LONGEST = 20  # words
_LARGER = 1.12
_DEEPEST = TERM_LEVEL - 1


class _Type(NamedTuple):
    """A higher one sorts first."""

    size: float
    is_plain: bool
    depth: int


def set_levels(groups: Sequence[Group], body: float) -> None:
    """A type that the outline or tags use has their level, and others go by their rank."""
    stated: dict[_Type, Counter[int]] = defaultdict(Counter)
    found: list[tuple[Group, _Type]] = []
    is_marked = any(group.lines and group.lines[0].level for group in groups)
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        if not group.lines or _LABEL.fullmatch(group.lines[0].text):
            continue
        if level := group.lines[0].level:
            group.level = level * (count_words(_text(group)) <= 2 * _LONGEST)
            stated[_type(group)][level] += 1
        elif _is_heading(group, following, body, is_marked):
            found.append((group, _type(group)))
    levels = _levels({kind for _, kind in found}, stated)
    for group, kind in found:
        group.level = levels[kind]
    _drop_empty(groups)
    _set_terms(groups)
    _set_questions(groups)
    _end_contents(groups)


def _drop_empty(groups: Sequence[Group]) -> None:
    """Large type with nothing under it, such as an author's name or "Chapter 2", heads nothing."""
    body = [group for group in groups if not group.is_aside]
    for following, group in pairwise(reversed(body)):
        is_empty = 0 < (following.level or following.closes) <= group.level
        if is_empty and not group.lines[0].level and not _NUMBERED.match(group.lines[0].text):
            group.closes, group.level = following.level or following.closes, 0


def _end_contents(groups: Sequence[Group]) -> None:
    """Or "Contents" would head all the sections after it that are in smaller type."""
    level = 0
    for before, group in pairwise(one for one in groups if one.lines and not one.is_aside):
        if group.lines[0].is_navigation:
            level = level or before.level
        elif level:
            group.closes, level = level, 0


def _levels(kinds: set[_Type], stated: dict[_Type, Counter[int]]) -> dict[_Type, int]:
    levels, level = {}, 0
    # A cover's many sizes must not use the levels up.
    spare = max(len(kinds) - _DEEPEST, 0) if not stated else 0
    for rank, kind in enumerate(sorted({*kinds, *stated})):
        if kind in stated:
            levels[kind] = stated[kind].most_common(1)[0][0]
            level = max(level, levels[kind])
        else:
            level = levels[kind] = (
                1 if rank <= spare and not level > 1 else min(level + 1, _DEEPEST)
            )
    return levels


def _text(group: Group) -> str:
    return " ".join(line.text for line in group.lines)


def _type(group: Group) -> _Type:
    line, number = group.lines[-1], _NUMBERED.match(group.lines[0].text)
    depth = 0 if line.text.isupper() else 1
    if number:
        depth = _CHINESE_DEPTHS.get(number.lastgroup or "") or number["dotted"].count(".") + 1
    return _Type(-round(line.size * 2) / 2, not group.lines[0].words[0].is_bold, depth)


def _is_heading(group: Group, following: Group | None, body: float, is_marked: bool) -> bool:
    first, text = group.lines[0], _text(group)
    if not following or group.is_aside or group.is_code or first.is_navigation or is_spread(first):
        return False
    is_name = re.search(r"[^\W\d_]{2}", text) and not CAPTION.match(text) and not is_amount(text)
    if not is_name or len(group.lines) > _MOST_LINES or count_words(text) > _LONGEST:
        return False
    is_sentence = text.endswith((".", "。", ",", "，", ";", "；")) and count_words(text) > 3
    if is_sentence or (text.startswith("(") and UNITS.search(text)):
        return False
    is_item = MARKER.match(text) and not _NUMBERED.match(text)
    if first.size >= _LARGER * body and not (is_item and not text[0].isalnum()):
        return ": " not in text or first.words[0].size >= _LARGER * body
    if (
        first.size < 0.93 * body
        or is_item
        or text[0].islower()
        or re.search(r"[:：] ?\S*\d|[:：]$", text)
    ):
        return False
    below = following.lines[0] if following.lines else first
    if all(line.is_bold for line in group.lines):
        is_numbered = _NUMBERED.match(text) or _NUMBERED.match(below.text)
        return not below.is_bold or below.size != first.size or bool(is_numbered)
    # In the body's own type, only a number or capitals above some prose show a heading.
    number = _NUMBERED.match(text)
    is_shown = text.isupper() or (
        number and not (MARKER.match(below.text) and not _NUMBERED.match(below.text))
    )
    is_above_prose = (
        bool(following.lines) and is_ended(following.lines[-1]) and not _NUMBERED.match(below.text)
    )
    is_short = len(group.lines) == 1 and count_words(text) <= 10 and not is_ended(first)
    return bool(is_shown and is_short and is_above_prose and not is_marked)


def _set_terms(groups: Sequence[Group]) -> None:
    """A term stands out to the left of its definition, which lasts for as long as the indent."""
    lefts: list[float] = []
    for group, following in pairwise([*groups, Group([], [0])]):
        if not group.lines or group.is_aside:
            continue
        first = group.lines[0]
        still = (
            [] if group.level else [left for left in lefts if first.left > left + 0.5 * first.size]
        )
        if len(still) < len(lefts):
            group.closes, lefts = group.closes or TERM_LEVEL + len(still), still
        if not group.level and _is_term(group, following):
            group.level = TERM_LEVEL + len(lefts)
            lefts.append(first.left)


def _set_questions(groups: Sequence[Group]) -> None:
    """A list of questions may set them in the same type as their answers."""

    def is_question(group: Group) -> bool:
        is_short = 0 < len(group.lines) <= 2 and not (group.is_code or group.lines[0].is_navigation)
        if not is_short or group.level or not group.lines[0].text[:1].isalpha():
            return False
        return group.lines[-1].text.endswith(("?", "？"))

    answered = [
        one
        for one, after in pairwise(groups)
        if is_question(one) and not (after.level or is_question(after))
    ]
    for group in answered if len(answered) > 1 else ():
        group.level = TERM_LEVEL


def _is_term(group: Group, following: Group) -> bool:
    if len(group.lines) > 1 or not following.lines or following.level or following.is_code:
        return False
    line, below = group.lines[0], following.lines
    if line.table or below[0].table or line.is_navigation or is_spread(below[0]):
        return False
    if is_spread(line) and not line.words[0].is_monospaced:
        return False
    if MARKER.match(line.text) or MARKER.match(below[0].text) or _LABEL.fullmatch(line.text):
        return False
    indents = [(one.left - line.left) / line.size for one in below]
    is_indented = min(indents) > 0.9 and max(indents) < 8 and max(indents) - min(indents) < 0.5
    is_close = 0 < below[0].baseline - line.baseline < 2.6 * line.size
    is_name = count_words(line.text) <= 12 and (
        not is_ended(line) or line.text.endswith(("?", "？"))
    )
    return (
        is_indented
        and is_close
        and is_name
        and (is_ended(below[-1]) or len(below) > 1)
        and not CAPTION.match(line.text)
    )
