"""The periods that figures are for."""

import re

from engine.evidence.names import MONTHS

_YEAR = re.compile(r"(?<![\d.,$€£¥])(?:19|20)\d\d(?!\d|[.,]\d)|(?<=FY)\d\d\b")
_WHOLE_YEAR = re.compile(
    r"(?:(?:for the )?(?:fiscal |financial )?years? end(?:ed|ing)\D*(?:\d\d?\D+)?|FY ?|fiscal )?"
    r"(\d{4}) ?(?:年度?)?(?: ?\(?(?:as )?restated\)?)?",
    re.IGNORECASE,
)
_PART = re.compile(r"\b[QH][1-4]\b|第?[一二三四]季度|[上下]半年|\b(?:three|six|nine) months", re.I)
_MONTH = re.compile("|".join(month[:3] for month in MONTHS))


def period_named(heading: str) -> str:
    """ "Year ended 31 December 2025" and "FY2025" are both 2025."""
    whole = _WHOLE_YEAR.fullmatch(heading)
    return whole[1] if whole else heading


def period_in(text: str) -> str:
    """Empty where a sentence names none, or several."""
    years, parts = set(_YEAR.findall(text)), set(_PART.findall(text))
    return " ".join([*parts, *years]) if len(years) == 1 and len(parts) < 2 else ""


def in_time(period: str) -> tuple[str, int, str]:
    """A key that sorts earlier ones first."""
    year, month = max(_YEAR.findall(period), default=""), _MONTH.search(period)
    number = [name[:3] for name in MONTHS].index(month[0]) if month else 0
    ordinal = period.translate(str.maketrans("一二三四上下", "123412"))
    return f"20{year}"[-4:], number, ordinal


def length_of(period: str) -> str:
    """The same for two quarters, and not for a quarter and a year."""
    part = _PART.search(period)
    return re.sub("[1-4一二三四上下第]", "", part[0].lower()) if part else ""
