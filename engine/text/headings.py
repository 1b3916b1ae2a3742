"""Dates as a column's heading has them, more tersely than prose: Nov-24, Q3'24 or 9/30/2024."""

import re
from collections.abc import Iterable

from engine.text.names import MONTHS

_MONTH = "|".join(month[:3] for month in MONTHS)
_SHORT_YEAR = re.compile(rf"\b(?:([QH]\d)[ '’-]+|((?:{_MONTH})[a-z]*)(?:-| ?['’]))(\d\d)$")
_YEAR_FIRST = re.compile(r"\b(\d{4})[-/.](0?[1-9]|1[0-2])(?:[-/.](\d\d?))?(?!\d)")
_YEAR_LAST = re.compile(r"\b(\d\d?)([-/.])(?:(\d\d?)\2)?(\d{4})\b")


def with_whole_dates(heading: str, day_first: bool = False) -> str:
    """In spellings that `periods_in` reads. A month without a day gets day 00."""

    def from_year_last(date: re.Match[str]) -> str:
        month, day = int(date[1]), int(date[3] or 0)
        if day and (month > len(MONTHS) or (day <= len(MONTHS) and (day_first or date[2] == "."))):
            month, day = day, month
        return f"{date[4]}-{month:02}-{day:02}"

    heading = _YEAR_LAST.sub(from_year_last, _YEAR_FIRST.sub(_from_year_first, heading))
    return _SHORT_YEAR.sub(r"\1\2 20\3", heading)


def put_day_first(headings: Iterable[str]) -> bool:
    """Whether any of them shows that they do, as 31/12/2024 does."""
    return any(
        int(date[1]) > len(MONTHS) for date in filter(None, map(_YEAR_LAST.search, headings))
    )


def _from_year_first(date: re.Match[str]) -> str:
    year, month, day = (int(part or 0) for part in date.groups())
    is_fiscal_year = not day and month == year % 100 + 1  # as 2010-11 is
    return date[0] if is_fiscal_year else f"{year}-{month:02}-{day:02}"
