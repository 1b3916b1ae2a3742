"""The periods that figures are for: their order, their length, and whether they are past."""

import re
from collections.abc import Iterable

from engine.evidence.tables.notes import FOOTNOTE_MARK
from engine.text.headings import put_day_first, with_whole_dates
from engine.text.names import MONTHS
from engine.text.periods import Period, periods_in
from engine.text.polarity import CHANGE

_YEAR_LONG = 12  # months
_WHOLE_YEAR = re.compile(
    r"(?:(?:for the )?(?:fiscal |financial )?years? end(?:ed|ing)\D*(?:\d\d?\D+)?|FY ?|fiscal )?"
    r"(\d{4}) ?(?:年度?)?(?: ?\(?(?:as )?restated\)?)?",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(rf"(?: ?(?:{FOOTNOTE_MARK}))+$")
_SPANS = {
    r"years? (?:end|to (?!date))|(?:twelve|12)[ -]months|5[23][ -]weeks|\b[LT]TM\b": _YEAR_LONG,
    r"(?:three|\b3)[ -]months|1[34][ -]weeks|quarters? (?:end|to )": 3,
    r"(?:six|\b6)[ -]months|2[67][ -]weeks|half[ -]year|半年度": 6,
    r"(?:nine|\b9)[ -]months|(?:39|40)[ -]weeks|\b9M|前三季度": 9,
    r"\bYTD\b|year[ -]to[ -]date": 0,  # of no set length
}
_MONTHS_IN = {"Q": 3, "H": 6, "M": 1}
# These mean a change only beside a period: elsewhere V is for volts.
_SHORT_FOR_CHANGE = re.compile(r"\b(?:diff\w*|var|v)\b|[Δ∆]|\+/-", re.IGNORECASE)
_PROJECTED = re.compile(
    r"\d[BEFP]\b|(?i:\b(?:budget|est|forecast|guidance|outlook|plan|proj|target))|预[算测计]|计划"
)


def period_named(heading: str) -> str:
    """ "Year ended 31 December 2025" and "FY2025" are both 2025."""
    heading = _FOOTNOTE.sub("", heading)
    whole = _WHOLE_YEAR.fullmatch(heading)
    return whole[1] if whole else heading


def period_in(text: str) -> str:
    """Empty where a sentence names none, or several."""
    found = periods_in(text).values()
    years, parts = {one.year for one in found} - {0}, {one.part for one in found} - {""}
    if len(years) != 1 or len(parts) > 1:
        return ""
    year, part = years.pop(), "".join(parts)
    span, months = _span_in(text)
    if part.startswith("M"):
        is_date = any(one.day for one in found) and not span
        part = "" if is_date or months == _YEAR_LONG else MONTHS[int(part[1:]) - 1]
    elif part and months != 9:
        span = ""
    return " ".join(filter(None, (span * (months != _YEAR_LONG), part, str(year))))


def in_time(period: str, day_first: bool = False) -> tuple[int, int, int]:
    """A key that sorts earlier ones first: the year, month and day on which it ends."""
    year, part, day = _parsed(period, day_first)
    return year, _MONTHS_IN[part[0]] * int(part[1:]) if part else _YEAR_LONG, day


def in_order(periods: Iterable[str]) -> list[str]:
    """The longer ones first, and each length by time."""
    given = list(dict.fromkeys(periods))
    day_first = put_day_first(given)
    timed = sorted(given, key=lambda period: in_time(period, day_first))
    # Without their years, only the table knows that November came before January.
    if not any(in_time(period)[0] for period in given) and timed != given[::-1]:
        timed = given
    return sorted(timed, key=length_of, reverse=True)


def is_order_known(one: str, other: str) -> bool:
    """It is not for 3/2/2025 and 5/1/2025."""
    return len({in_time(one, first) < in_time(other, first) for first in (False, True)}) == 1


def length_of(period: str) -> int:
    """In months. A date stands for its year, as in a balance sheet."""
    span, months = _span_in(period)
    _, part, day = _parsed(period, day_first=False)
    return months if span else _MONTHS_IN[part[0]] if part and not day else _YEAR_LONG


def is_projected(period: str) -> bool:
    return bool(_PROJECTED.search(period))


def is_comparison(period: str) -> bool:
    """Whether a column such as "2025 vs 2024" gives a change, and no period's own figure."""
    years = [one.year for one in periods_in(period).values() if one.year]
    return bool(CHANGE.search(period) or _SHORT_FOR_CHANGE.search(period)) or years != sorted(years)


def _span_in(text: str) -> tuple[str, int]:
    spans = ((re.search(rf"(?:{span})[a-z]*", text, re.I), n) for span, n in _SPANS.items())
    return next(((found[0].strip(), months) for found, months in spans if found), ("", 0))


def _parsed(heading: str, day_first: bool) -> Period:
    whole = Period()
    for period in periods_in(with_whole_dates(heading, day_first)).values():
        whole = period.within(whole)
    return whole
