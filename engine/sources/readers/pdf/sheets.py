"""Turns a page so that its text runs from left to right, once for each way that text runs."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from pypdfium2 import raw

from engine.sources.readers.pdf.annotations import Annotations
from engine.sources.readers.pdf.drawing import Point
from engine.sources.readers.pdf.formulas import with_formulas
from engine.sources.readers.pdf.letters import LEADER, Direction, Run
from engine.sources.readers.pdf.values import Box, Rule, Sheet, Word
from engine.text.sentences import one_line

MarkLink = Callable[[str], str]

_SLACK = 2.0  # points between the pieces of one rule
_FIELD_SIZE = 10.0


class _Turn:
    def __init__(self, direction: Direction, paper: Box) -> None:
        angle = math.radians(direction.degrees)
        self._cos, self._sin = round(math.cos(angle), 9), round(math.sin(angle), 9)
        self._down = 1 if direction.is_mirrored else -1
        self._left = self._top = 0.0
        self._left, self._top, _, bottom = self.box(paper)
        self.height = bottom - self._top

    def point(self, x: float, y: float) -> Point:
        along, across = x * self._cos + y * self._sin, y * self._cos - x * self._sin
        return along - self._left, self._down * across - self._top

    def box(self, box: Box) -> Box:
        if self._cos == 1 == -self._down:  # as nearly all text runs
            left, top = self._left, -self._top
            return Box(box.left - left, top - box.bottom, box.right - left, top - box.top)
        (a, b), (c, d) = self.point(box.left, box.top), self.point(box.right, box.bottom)
        return Box(min(a, c), min(b, d), max(a, c), max(b, d))


def sheets_of(
    runs: list[Run],
    rules: list[Box],
    notes: Annotations,
    paper: Box,
    levels: Mapping[int, int],
    mark_link: MarkLink | None,
) -> list[Sheet]:
    """The one with the most text comes first, and has the form's values."""
    by_direction: dict[Direction, list[Run]] = defaultdict(list)
    for run in (run for run in runs if run.style.size):
        by_direction[run.style.direction].append(run)
    ranked = sorted(by_direction.items(), key=lambda pair: -sum(len(r.text) for r in pair[1]))
    sheets: list[Sheet] = []
    for direction, own in ranked or [(Direction(), [])]:
        turn = _Turn(direction, paper)
        level, upright = _rules([turn.box(rule) for rule in rules if not direction.degrees % 90])
        words = _unstruck([_word(run, turn, levels) for run in own], level)
        for box in map(turn.box, notes.struck):
            for word in (word for word in words if box.holds(*word.middle)):
                word.text = ""
        words = with_formulas(_closed_up(_with_initials(words)), level)
        words += _underscores(words, level)
        _mark_above_rules(words, level)
        if mark_link:
            for box, target in notes.links:
                _link(words, turn.box(box), mark_link(target))
        for box, value in notes.values if not sheets else ():
            words += list(_filled_in(one_line(value), turn.box(box), words))
        sheets.append(Sheet(words, turn.height, level, upright))
    return sheets


def _word(run: Run, turn: _Turn, levels: Mapping[int, int]) -> Word:
    style, box = run.style, turn.box(run.box)
    baseline = turn.point(*run.origin)[1] - 0.3 * run.shift * style.size
    return Word(
        run.text,
        box.left,
        box.right,
        baseline,
        style.size * (0.65 if run.shift else 1),
        style.font.is_bold,
        style.font.is_monospaced,
        run.follows_space,
        run.index,
        levels.get(raw.FPDFPageObj_GetMarkedContentID(style.handle), 0) if levels else 0,
        run.is_shaded,
        is_leader=bool(LEADER.fullmatch(run.text)),
    )


def _rules(boxes: list[Box]) -> tuple[list[Rule], list[Rule]]:
    level, upright = [], []
    for left, top, right, bottom in boxes:
        if right - left > bottom - top:
            level.append(Rule((top + bottom) / 2, left, right))
        else:
            upright.append(Rule((left + right) / 2, top, bottom))
    return _whole(level), _whole(upright)


def _whole(pieces: list[Rule]) -> list[Rule]:
    """A table's rules are often drawn cell by cell."""
    at, snapped = -math.inf, []
    for piece in sorted(pieces):
        at = at if piece.at - at <= _SLACK / 2 else piece.at
        snapped.append(piece._replace(at=at))
    rules: list[Rule] = []
    for piece in sorted(snapped):
        if rules and rules[-1].at == piece.at and piece.start <= rules[-1].end + _SLACK:
            rules[-1] = rules[-1]._replace(end=max(piece.end, rules[-1].end))
        else:
            rules.append(piece)
    return [rule for rule in rules if rule.end - rule.start > _SLACK]


def _unstruck(words: list[Word], rules: list[Rule]) -> list[Word]:
    """A stroke starts and ends with its words, unlike a chart's line that runs through a label."""
    crossed: dict[Rule, list[Word]] = defaultdict(list)
    for word in words if rules else ():
        first = bisect_left(rules, (word.baseline - 0.5 * word.size,))
        for rule in rules[first : bisect_left(rules, (word.baseline - 0.15 * word.size,))]:
            if rule.start < word.right and word.left < rule.end:
                crossed[rule].append(word)
    for rule, own in crossed.items():
        slack = 0.8 * own[0].size
        covered = sum(word.right - word.left + slack / 2 for word in own)
        left, right = min(word.left for word in own), max(word.right for word in own)
        if (
            left - slack < rule.start
            and rule.end < right + slack
            and covered > 0.7 * (right - left)
        ):
            for word in own:
                _strike(word, rule)
    return words


def _with_initials(words: list[Word]) -> list[Word]:
    """A paragraph's first letter may be several lines high, and stand on the last of them."""
    for word, rest in pairwise(words):
        if len(word.text) == 1 and word.size > 2 * rest.size and word.text.isupper():
            is_beside = abs(rest.left - word.right) < 1.5 * rest.size
            if is_beside and rest.size / 2 < word.baseline - rest.baseline < word.size:
                rest.text, word.text = word.text + rest.text, ""
    return words


def _mark_above_rules(words: list[Word], rules: list[Rule]) -> None:
    for word in words if rules else ():
        below = rules[
            bisect_left(rules, (word.baseline,)) : bisect_left(rules, (word.baseline + word.size,))
        ]
        word.is_above_rule = any(rule.start < word.middle[0] < rule.end for rule in below)


def _closed_up(words: list[Word]) -> list[Word]:
    """Without struck and hidden words, whose places must not pass for gaps between columns."""
    kept: list[Word] = []
    for word, following in zip(words, words[1:] + words[:1], strict=True):
        if word.text:
            kept.append(word)
        elif kept and _are_neighbours(kept[-1], word):
            kept[-1].right = word.right
            following.follows_space |= word.follows_space and following.text[:1] not in tuple(
                ",.;:"
            )
        elif _are_neighbours(word, following):
            following.left = word.left
    return kept


def _are_neighbours(one: Word, other: Word) -> bool:
    return (
        abs(other.baseline - one.baseline) < 1 and -0.3 < (other.left - one.right) / one.size < 0.7
    )


def _underscores(words: list[Word], rules: list[Rule]) -> list[Word]:
    """TeX draws the _ of size_t as a rule."""
    short = [rule for rule in rules if rule.end - rule.start < 8]
    found = []
    for word, following in pairwise(words if short else ()):
        first = bisect_left(short, (word.baseline - 1.5,))
        for rule in short[first : bisect_left(short, (word.baseline + 2,))]:
            if -1 < rule.start - word.right < 2 and -1 < following.left - rule.end < 2:
                following.follows_space = False
                found.append(
                    replace(
                        word, text="_", left=word.right, right=following.left, follows_space=False
                    )
                )
    return found


def _strike(word: Word, rule: Rule) -> None:
    """A comma or a new figure may follow the struck letters without a space."""
    width = (word.right - word.left) / max(len(word.text), 1)
    before = max(round((rule.start - word.left) / width), 0) if width else 0
    after = max(round((word.right - rule.end) / width), 0) if width else 0
    if word.text[-1:] in ".,;:" and word.right - rule.end > 0.15 * word.size:
        after = max(after, 1)
    if before + after < len(word.text):
        word.text = word.text[:before] + word.text[len(word.text) - after :]


def _link(words: list[Word], box: Box, mark: str) -> None:
    across, middle = box.middle
    under = [
        word
        for word in words
        if box.holds(word.middle[0], middle) or word.left < across < word.right
        if box.top <= word.middle[1] <= box.bottom
    ]
    if under:
        max(under, key=lambda word: word.drawn).text += mark


def _filled_in(value: str, box: Box, words: list[Word]) -> Iterator[Word]:
    """On the line of its label, and in that label's type."""
    if not value:
        return
    first_line = min(box.bottom, box.top + 2.5 * _FIELD_SIZE)
    beside = (word for word in words if box.top <= word.middle[1] <= first_line)
    label = min(beside, key=lambda word: abs(word.right - box.left), default=None)
    size = label.size if label else _FIELD_SIZE
    baseline = label.baseline if label else (box.top + first_line) / 2 + 0.3 * size
    right = min(box.right, box.left + 0.5 * size * (len(value) + 1))
    yield Word(value, box.left + 1, right, baseline, size, drawn=label.drawn if label else 0)
