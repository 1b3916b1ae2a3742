"""Writes fractions and roots on their line. Piece by piece, 3¼ would read as 34, and √2 as 2."""

import re
from bisect import bisect_left
from dataclasses import replace

from engine.sources.readers.pdf.lines import lines_of
from engine.sources.readers.pdf.values import Rule, Word

_LONGEST_BAR = 250  # points
_REACH = 16  # points from the bar to the baselines above and below it


def with_formulas(words: list[Word], rules: list[Rule]) -> list[Word]:
    """The shortest bar comes first, as it may be within another fraction."""
    bars = [rule for rule in rules if rule.end - rule.start < _LONGEST_BAR]
    ranked = sorted(words, key=_baseline) if bars else []
    for bar in sorted(bars, key=lambda rule: rule.end - rule.start):
        start, end = (bisect_left(ranked, bar.at + by, key=_baseline) for by in (-_REACH, _REACH))
        near = [word for word in ranked[start:end] if word.text]
        if sign := next((word for word in near if _is_root(word, bar)), None):
            _join_root(bar, sign, near)
        else:
            _join_fraction(bar, near)
    return [word for word in words if word.text]


def _baseline(word: Word) -> float:
    return word.baseline


def _is_root(word: Word, bar: Rule) -> bool:
    is_level = abs(word.baseline - bar.at) < word.size
    return word.text == "√" and is_level and abs(word.right - bar.start) < 0.2 * word.size


def _join_root(bar: Rule, sign: Word, near: list[Word]) -> None:
    own = (word for word in near if bar.start < word.middle[0] < bar.end)
    if under := [word for word in own if 0 < word.baseline - bar.at < 1.3 * sign.size]:
        sign.text, sign.right, sign.baseline = (
            f"√{_term(under)}",
            bar.end,
            max(under, key=lambda word: word.size).baseline,
        )
        for word in under:
            word.text = ""


def _join_fraction(bar: Rule, near: list[Word]) -> None:
    """Unlike the rule under a sum or a link, a bar is level with the words beside it."""
    beside = (
        word
        for word in near
        if 0.15 < (word.baseline - bar.at) / word.size < 0.45
        and -0.1 < max(bar.start - word.right, word.left - bar.end) / word.size < 0.8
    )
    if not (host := next(beside, None)):
        return
    own = [word for word in near if word.left < bar.end and bar.start < word.right]
    upper = [word for word in own if 0 < bar.at - word.baseline < 0.9 * word.size]
    lower = [word for word in own if 0.5 * word.size < word.baseline - bar.at < 1.3 * word.size]
    if not upper or not lower:
        return
    parts = upper + lower
    left, right = min(word.left for word in parts), max(word.right for word in parts)
    if max(abs(left - bar.start), abs(right - bar.end)) > 0.3 * host.size:
        return
    text = f"{_term(upper)}/{_term(lower)}"
    for word in parts:
        word.text = ""
    first = min(parts, key=lambda word: word.drawn)
    first.text, first.left, first.right = text, bar.start, bar.end
    first.baseline, first.size, first.follows_space = host.baseline, host.size, True


def _term(words: list[Word]) -> str:
    text = " ".join(line.text for line in lines_of(map(replace, words)))
    return text if re.fullmatch(r"[\d.,]+|[^\W\d]+", text) else f"({text})"
