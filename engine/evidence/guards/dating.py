"""Checks in code that a figure in prose keeps the period that its source gives it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from engine.text import numbers
from engine.text.clauses import clauses_of, overlap
from engine.text.numerals import in_figures
from engine.text.periods import Period, periods_in
from engine.text.polarity import direction
from engine.text.sentences import sentences

_RANGE = re.compile(r"(?:\bfrom |[从由])(?:\S+的)?\0[^\0;；]{0,30}?(?:\bto |[至到])(?:\S+的)?\0")


class _Dated(NamedTuple):
    figure: str
    period: Period
    """Empty where the sentence leaves it open."""


def misdated(statement: str, evidence: str) -> str:
    """A figure that the evidence gives only for other periods, when it has one for this."""
    ours = [one for one in _dated(statement) if any(one.period)]
    theirs = list(_dated(evidence)) if ours else []
    for figure, period in ours:
        given = [one.period for one in theirs if one.figure == figure]
        is_taken = any(one.period == period for one in theirs)
        if given and is_taken and not any(map(period.agrees, given)):
            return f"the source gives {figure} for another period"
    return ""


def reversed_range(statement: str, evidence: str) -> str:
    """As in "rose from 12 to 9", or a "from" that is later than its "to"."""
    for start, end, lead_in in _ranges(statement):
        if any((start, end) == theirs[:2] for theirs in _ranges(evidence)):
            continue
        dated = list(_dated(evidence))
        first, last = ({one.period for one in dated if one.figure == f} for f in (start, end))
        if not (first and last and all(period.year for period in first | last)):
            continue
        if min(first) > max(last):
            return "the source gives those figures in the other order"
        if direction(lead_in) * (Decimal(end) - Decimal(start)) < 0:
            return "the source gives the opposite direction"
    return ""


def _dated(text: str) -> Iterator[_Dated]:
    for sentence in sentences(_plain(text)):
        periods = periods_in(sentence)
        figures = _figures(sentence)
        clauses = clauses_of(sentence, [*periods, *figures])
        for span, date in zip(figures, clauses.attach(list(figures), list(periods)), strict=True):
            is_own = date and clauses.around(date) == clauses.around(span)
            is_clear = len(periods) in (1, len(figures)) and not clauses.compares(span)
            yield _Dated(
                figures[span], periods[date] if date and (is_own or is_clear) else Period()
            )


def _ranges(text: str) -> Iterator[tuple[str, str, str]]:
    """Each with the few words that lead up to it."""
    for sentence in sentences(_plain(text)):
        figures = _figures(sentence)
        for start, end in reversed(figures):
            sentence = f"{sentence[:start]}\0{sentence[end:]}"
        for found in _RANGE.finditer(sentence):
            before = sentence[: found.start()]
            pair = list(figures.values())[before.count("\0") :][:2]
            if len(pair) == 2 and all(figure.count(".") < 2 for figure in pair):
                yield pair[0], pair[1], " ".join([*before.split()[-2:], found[0]])


def _plain(text: str) -> str:
    return numbers.with_own_scales(in_figures(text.replace("\0", "")))


def _figures(sentence: str) -> dict[tuple[int, int], str]:
    periods = periods_in(sentence)
    found = {number.span(): figure for figure, number in numbers.with_places(sentence)}
    return {span: figure for span, figure in found.items() if not overlap(span, periods)}
