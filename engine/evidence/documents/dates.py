"""The dates that documents give for themselves."""

import re
from contextlib import suppress
from datetime import date, datetime

import dateutil.parser


def date_in(metadata: str) -> date | None:
    """From 2024-03-05, 2024/3/5 or a PDF's D:20240305."""
    found = re.search(r"(\d{4})(?:[-/](\d\d?)[-/](\d\d?)|(\d\d)(\d\d))", metadata)
    try:
        return date(*map(int, filter(None, found.groups()))) if found else None
    except ValueError:
        return None


def loose_date(text: str) -> date | None:
    """A year or a month alone stands for its first day."""
    if partial := re.fullmatch(r"(\d{4})(?:[-/](\d\d?))?", text):
        text = f"{partial[1]}-{partial[2] or 1}-1"
    elif re.search("[A-Za-z]{3}", text) and re.search(r"\b\d{4}\b", text) and not date_in(text):
        with suppress(ValueError, OverflowError):
            return dateutil.parser.parse(text, default=datetime(2000, 1, 1), ignoretz=True).date()
    return date_in(re.sub("[年月]", "-", text))
