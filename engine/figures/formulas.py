"""The operations that a derived claim may use, each with its rules for units and periods."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from functools import reduce

from engine.figures import say
from engine.figures.amounts import PERCENT, POINTS, Amount, Unit, unit
from engine.figures.periods import in_time, is_order_known, length_of
from engine.figures.values import Figure
from engine.values import Assessment, Claim, Stance, Verdict

MOST_INPUTS = 6

_SECONDS = {unit("ms"): Decimal("0.001"), unit("second"): Decimal(1), unit("minute"): Decimal(60)}
_SECONDS |= {unit("hour"): Decimal(3600), unit("day"): Decimal(86_400)}
_SECONDS |= {unit("week"): Decimal(604_800)}
_LARGEST = Decimal(10) ** 21  # beyond it, rounding would run out of digits


class Operation(StrEnum):
    SHARE = "share"
    GROWTH = "growth"
    CHANGE = "change"
    DIFFERENCE = "difference"
    SUM = "sum"
    AVERAGE = "average"
    PRODUCT = "product"
    QUOTIENT = "quotient"


class Incalculable(Exception):
    def __init__(self, phrase: str, **values: object) -> None:
        self.phrase, self.values = phrase, values

    def message(self, measure: str, language: str) -> str:
        cause = say(language, self.phrase, **self.values)
        return say(language, "refused", measure=measure, cause=cause)


@dataclass(frozen=True)
class Result:
    amount: Amount
    inputs: tuple[Figure, ...]
    pattern: str
    """The formula, with a {} for each input by number."""
    period: str = ""

    @property
    def in_words(self) -> str:
        return self.pattern.format(*(one.measure or one.written for one in self.inputs))

    def as_figure(self, measure: str, text: str, language: str) -> Figure:
        """With `text` as its derived claim, which is as sure as the least sure of its inputs."""
        claims = tuple(dict.fromkeys(one.claim for one in self.inputs if one.claim))
        steps = [
            *[self.in_words] * (len({one.measure for one in self.inputs}) > 1),
            self.pattern.format(*(_bracketed(one.written) for one in self.inputs)),
            written(self.amount, language),
        ]
        formula = " = ".join(dict.fromkeys(steps))
        if any(claim.formula for claim in claims):
            formula = say(language, "unrounded", formula=formula)
        evidence = {e.quote: e for c in claims for e in c.assessment.evidence}
        assessment = Assessment(
            Verdict.CONFIRMED,
            min((claim.assessment.confidence for claim in claims), default=1.0),
            tuple(e for e in evidence.values() if e.stance is Stance.SUPPORTS),
            calibrated=all(claim.assessment.calibrated for claim in claims),
        )
        givens = tuple(dict.fromkeys(one.given for one in self.inputs if one.given))
        claim = Claim(text, None, assessment, formula=formula, inputs=claims, givens=givens)
        return Figure(steps[-1], self.amount, self.period, measure, claim)


def evaluate(operation: Operation, inputs: Sequence[Figure]) -> Result:
    """Raises `Incalculable` rather than give a number that means nothing."""
    is_open = operation in (Operation.SUM, Operation.AVERAGE, Operation.PRODUCT)
    if not 2 <= len(inputs) <= (MOST_INPUTS if is_open else 2):
        raise Incalculable("inputs", count=f"2-{MOST_INPUTS}" if is_open else 2)
    periods = list(dict.fromkeys(one.period for one in inputs if one.period))
    within_one = operation in (Operation.SHARE, Operation.QUOTIENT, Operation.PRODUCT)
    if len(periods) > 1 and (within_one or len(set(map(length_of, periods))) > 1):
        raise Incalculable("mixed_periods", one=periods[0], other=periods[-1])
    if operation in (Operation.GROWTH, Operation.CHANGE) and len(periods) == 2:
        inputs = _by_time(*inputs)
    same = inputs if operation is Operation.PRODUCT else _in_one_time(inputs)
    amount, pattern = _OPERATIONS[operation](*same)
    if abs(amount.value) > _LARGEST:
        raise Incalculable("too_large")
    return Result(amount, tuple(inputs), pattern, periods[0] if len(periods) == 1 else "")


def written(amount: Amount, language: str) -> str:
    return str(amount).replace(f" {POINTS.spelling}", say(language, "points"))


def _by_time(one: Figure, other: Figure) -> list[Figure]:
    """As they were given, unless both have a year."""
    if not is_order_known(one.period, other.period):
        raise Incalculable("unordered", one=one.period, other=other.period)
    ours, theirs = in_time(one.period), in_time(other.period)
    return [other, one] if ours[0] and theirs[0] and theirs < ours else [one, other]


def _in_one_time(figures: Sequence[Figure]) -> Sequence[Figure]:
    """Lengths of time, all in the unit of the first."""
    if any(one.amount.unit not in _SECONDS for one in figures):
        return figures
    common = figures[0].amount.unit

    def converted(amount: Amount) -> Amount:
        value = amount.value * _SECONDS[amount.unit] / _SECONDS[common]
        return replace(amount, value=value, unit=common)

    return [replace(one, amount=converted(one.amount)) for one in figures]


def _share(part: Figure, whole: Figure) -> tuple[Amount, str]:
    _alike(part, whole)
    return Amount(100 * _divided(part, whole), PERCENT), "{0} ÷ {1}"


def _growth(before: Figure, after: Figure) -> tuple[Amount, str]:
    _alike(before, after)
    if before.amount.value < 0:
        raise Incalculable("no_base", one=before.written)
    return Amount(100 * (_divided(after, before) - 1), PERCENT), "({1} − {0}) ÷ {0}"


def _change(before: Figure, after: Figure) -> tuple[Amount, str]:
    return _difference(after, before)[0], "{1} − {0}"


def _difference(one: Figure, other: Figure) -> tuple[Amount, str]:
    like = _alike(one, other)
    own = POINTS if like.unit == PERCENT else like.unit
    return replace(like, value=one.amount.value - other.amount.value, unit=own), "{0} − {1}"


def _sum(*figures: Figure) -> tuple[Amount, str]:
    total = sum((one.amount.value for one in figures), Decimal(0))
    return replace(_alike(*figures), value=total), _joined(" + ", len(figures))


def _average(*figures: Figure) -> tuple[Amount, str]:
    total, pattern = _sum(*figures)
    return replace(total, value=total.value / len(figures)), f"({pattern}) ÷ {len(figures)}"


def _product(*figures: Figure) -> tuple[Amount, str]:
    return reduce(_times, (one.amount for one in figures)), _joined(" × ", len(figures))


def _times(one: Amount, other: Amount) -> Amount:
    value = one.value * other.value
    for ours, theirs in ((one, other), (other, one)):
        if theirs.unit == PERCENT:
            return replace(ours, value=value / 100)
        if ours.per and ours.per == theirs.unit:
            return replace(ours, value=value, per=theirs.per)
        if ours.per in _SECONDS and theirs.unit in _SECONDS:
            value *= _SECONDS[theirs.unit] / _SECONDS[ours.per]
            return replace(ours, value=value, per=theirs.per)
    for ours, theirs in ((one, other), (other, one)):
        # So many messages of 2 kB each.
        if theirs.unit.is_counted and not (ours.per and theirs.per):
            return replace(ours, value=value, per=ours.per or theirs.per)
    raise Incalculable("mixed_units", one=one, other=other)


def _quotient(dividend: Figure, divisor: Figure) -> tuple[Amount, str]:
    ours, theirs, value = dividend.amount, divisor.amount, _divided(dividend, divisor)
    each = replace(theirs.unit, spelling=re.sub(r"(?<=\w\w)s$", "", theirs.unit.spelling))
    is_rate = theirs.unit in _SECONDS and ours.unit not in _SECONDS and not ours.per
    if (is_rate or (each.is_counted and each != ours.unit)) and not theirs.per:
        return Amount(value, ours.unit, ours.per or each), "{0} ÷ {1}"
    _alike(dividend, divisor)
    return Amount(value, Unit()), "{0} ÷ {1}"


def _divided(dividend: Figure, divisor: Figure) -> Decimal:
    if not divisor.amount.value:
        raise Incalculable("zero")
    return dividend.amount.value / divisor.amount.value


def _alike(*figures: Figure) -> Amount:
    """The one that speaks for their common unit."""
    first, *others = figures
    for other in others:
        if (other.amount.unit, other.amount.per) != (first.amount.unit, first.amount.per):
            raise Incalculable("mixed_units", one=first.written, other=other.written)
    return first.amount


def _joined(sign: str, count: int) -> str:
    return sign.join(f"{{{number}}}" for number in range(count))


def _bracketed(figure: str) -> str:
    return f"({figure})" if figure.startswith("-") else figure


_OPERATIONS: dict[Operation, Callable[..., tuple[Amount, str]]] = {
    Operation.SHARE: _share,
    Operation.GROWTH: _growth,
    Operation.CHANGE: _change,
    Operation.DIFFERENCE: _difference,
    Operation.SUM: _sum,
    Operation.AVERAGE: _average,
    Operation.PRODUCT: _product,
    Operation.QUOTIENT: _quotient,
}
