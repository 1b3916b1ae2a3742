"""The years, quarters and dates that a text names, each in one spelling, in either language."""

import re
from typing import NamedTuple

from engine.text.names import MONTHS
from engine.text.sentences import Span

MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS) + "|Sept"
_PIECE = re.compile(
    r"(?<![\d.])(?P<iso>(?:19|20)\d\d-\d\d-\d\d)(?!\d)"
    r"|(?<![\d.])(?P<dotted>[0-3]\d\.[01]\d\.(?:19|20)\d\d)(?!\d)"
    r"|(?<![\w.])(?P<turned>[1-4]Q|[12]H)(?: ?FY|['’])?(?P<its>(?:20)?\d\d)(?!\d)"
    r"|FY ?(?P<short>\d\d)(?!\d)"
    r"|(?:FY ?|(?<![\d.$€£¥])(?<!\d,))(?P<year>(?:1[89]|20)\d\d)(?:[-–/]\d\d(?!\d))?"
    r"(?![\d%万亿]|[.,]\d| ?(?:thousand|[mb]illion))(?: ?财?年度?)?"
    r"|(?<![A-Za-z])(?P<lettered>Q[1-4]|H[12])(?!\d)"
    r"|\b(?P<nth>(?i:first|second|third|fourth))[ -](?P<of>(?i:quarter|half))\b"
    r"|第?(?P<quarter>[一二三四1-4])季度|(?P<half>[上下])半年"
    rf"|(?:\b(?P<day>\d\d?) )?\b(?P<month>{MONTH})\b\.?(?: (?P<later>\d\d?)\b(?![%.,]\d|%))?"
    r"|(?<!\d)(?P<moon>1[0-2]|0?[1-9]) ?月份?(?: ?(?P<sun>\d\d?) ?[日号])?"
)
_JOINED = re.compile(r",? ?(?:(?:of|in) )?(?:fiscal )?|的|-")
_ORDER = {
    name: number
    for names in ("first second third fourth", "一 二 三 四", "1 2 3 4", "上 下")
    for number, name in enumerate(names.split(), 1)
}


class Period(NamedTuple):
    """Periods of one kind sort by time."""

    year: int = 0
    part: str = ""
    """Such as Q3, H1 or, for a month, M09."""
    day: int = 0

    def agrees(self, other: "Period") -> bool:
        """In all that both of them give."""
        return all(a == b or not (a and b) for a, b in zip(self, other, strict=True))

    def within(self, other: "Period") -> "Period":
        """With what it leaves out taken from the other."""
        return Period(self.year or other.year, self.part or other.part, self.day or other.day)


def periods_in(text: str) -> dict[Span, Period]:
    found: list[tuple[Span, Period]] = []
    for piece in _PIECE.finditer(text):
        start, period = piece.start(), _period(piece)
        if found and _continues(found[-1][1], text[found[-1][0][1] : start], period):
            (start, _), before = found.pop()
            period = period.within(before)
        found.append(((start, piece.end()), period))
    return dict(found)


def without_periods(text: str) -> str:
    return _PIECE.sub(" ", text)


def _continues(before: Period, between: str, period: Period) -> bool:
    repeats = any(a and b for a, b in zip(before, period, strict=True))
    return not repeats and bool(_JOINED.fullmatch(between))


def _period(piece: re.Match[str]) -> Period:
    if piece["iso"] or piece["dotted"]:
        year, month, day = (piece["iso"] or "-".join(piece["dotted"].split(".")[::-1])).split("-")
        return Period(int(year), f"M{month}", int(day))
    if piece["turned"]:
        return Period(int(f"20{piece['its'][-2:]}"), piece["turned"][::-1])
    if piece["year"] or piece["short"]:
        return Period(int(piece["year"] or f"20{piece['short']}"))
    day = piece["day"] or piece["later"] or piece["sun"]
    return Period(0, _part(piece), int(day or 0))


def _part(piece: re.Match[str]) -> str:
    if piece["nth"]:
        return f"{piece['of'][0].upper()}{_ORDER[piece['nth'].lower()]}"
    if ordinal := piece["quarter"] or piece["half"]:
        return f"{'Q' if piece['quarter'] else 'H'}{_ORDER[ordinal]}"
    if piece["month"]:
        return f"M{[month[:3] for month in MONTHS].index(piece['month'][:3]) + 1:02}"
    return piece["lettered"] or f"M{int(piece['moon']):02}"
