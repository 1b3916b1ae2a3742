"""Reads the dates that documents give for themselves, into the form of `engine.dates`."""

import re
from contextlib import suppress
from datetime import date, datetime

import dateutil.parser


def date_in(metadata: str) -> str | None:
    """From 2024-03-05, 2024/3/5 or a PDF's D:20240305."""
    found = re.search(r"(\d{4})(?:[-/](\d\d?)[-/](\d\d?)|(\d\d)(\d\d))", metadata)
    return _iso(*map(int, filter(None, found.groups()))) if found else None


def loose_date(text: str) -> str | None:
    """Also from a year or a month alone, and from a date in words."""
    text = re.sub("[年月]", "-", text)
    if partial := re.fullmatch(r"(\d{4})(?:[-/](\d\d?))?-?", text):
        return _iso(*map(int, filter(None, partial.groups())))
    if re.search("[A-Za-z]{3}", text) and re.search(r"\b\d{4}\b", text) and not date_in(text):
        with suppress(ValueError, OverflowError):
            # dateutil fills in what the text lacks, which shows as a difference between these.
            one, other = (
                dateutil.parser.parse(text, default=default, ignoretz=True)
                for default in (datetime(2000, 1, 1), datetime(2000, 12, 28))
            )
            given = 1 if one.month != other.month else 2 if one.day != other.day else 3
            return _iso(*(one.year, one.month, one.day)[:given])
    return date_in(text)


def _iso(*parts: int) -> str | None:
    """From a year, and perhaps a month and a day."""
    try:
        whole = date(*(*parts, 1, 1)[:3])
    except ValueError:
        return None
    return "-".join(whole.isoformat().split("-")[: len(parts)])
