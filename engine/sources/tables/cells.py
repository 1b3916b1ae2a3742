"""What a cell or a line near a table is, by its wording."""

import re
from collections.abc import Sequence
from itertools import pairwise

YEAR = re.compile(r"(?<![\d.,$€£¥])(?:19|20)\d\d(?!\d|[,.]\d)")
UNITS = re.compile(
    r"\bin (?:\S+ ){0,2}(?:thousand|million|billion|lakh|crore)s\b|(?:单位|币种) ?[:：]|^units?:"
    r"|(?:[(（]|^|\bin |, )(?:in )?(?:[A-Z]{0,3}[$€£¥]|USD|EUR|GBP|RMB|CNY|JPY|CHF|HKD|人民币)"
    r" ?(?:['’]?000s?|mm?|mn|bn?|k|(?:thousand|million|billion)s?|[百千万亿]*元)\b"
    r"|\((?:thousand|million|billion)s\b|[(（][百千万亿]+元[)）]",
    re.IGNORECASE,
)
NO_VALUE = re.compile(r"n[./]?[am]\.?|nil|none|tbd|#[A-Z/0]{3,}[!?]?", re.IGNORECASE)
OPENS_FIGURE = re.compile(r"[A-Z]{0,3}[$€£¥]\(?|\(")
CLOSES_FIGURE = re.compile(r"\)%?|%\)?")

_FIGURE = re.compile(
    r"[-−–+(（<>~]{0,2}(?:[A-Z]{0,3}[$€£¥] ?)?[-−(]? ?\.?\d(?:[\d,.]|[ '](?=\d{3}))*"
    r" ?(?:%|[A-Za-z/]{1,4}|[mb]illion|[万亿元]+)? ?[)）]?%?"
    r"(?:\*+|\^[\d,]+| ?\(\w\))?|[-−–—]+%?|[$€£¥] ?[-–—]"
)
_LOOKS_LIKE_FIGURE = re.compile(
    r"\W*000s?\W*|\d[QH]|\d\d? (?:Ja|Fe|Ma|Ap|Ju|Au|Se|Oc|No|De)[a-z]+|\d\d?\.\d\d?\.\d{4}"
)
PERIOD = re.compile(rf"{YEAR.pattern}|\bFY ?\d\d\b|\b[QH][1-4]\b")


def is_figure(text: str) -> bool:
    """A dash for nil is one too."""
    return bool(_FIGURE.fullmatch(text))


def is_amount(text: str) -> bool:
    """A figure that would not head a column, as 2025 or $'000 would."""
    is_year = YEAR.match(text) and not text.endswith(("%", ")"))
    return is_figure(text) and not is_year and not _LOOKS_LIKE_FIGURE.fullmatch(text)


def is_period(text: str) -> bool:
    return bool(PERIOD.search(text))


def are_periods(texts: Sequence[str]) -> bool:
    """Whether they run like the headers 2025, 2024, and not like the values 1998, 2004."""
    years = [int(found[0]) for text in texts if (found := YEAR.search(text))]
    steps = {abs(one - other) for one, other in pairwise(years)}
    return 1 in steps and not any(map(is_amount, texts))
