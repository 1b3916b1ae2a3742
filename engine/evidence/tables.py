"""Tables in sources.

Whatever its file's format, a row is stored as one line, `| Revenue | 4,120 | 3,890 |`. Its `lead`
holds what gives it its meaning, a line for each: the caption with any note on units, the row of
headers, and the row that names its group, if it is in one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine.evidence.sentences import one_line
from engine.values import Passage

ROW = re.compile(r"^\|.*\|$", re.MULTILINE)

_FIGURE = re.compile(
    r"(?P<before>[(（]|[-−–])?(?P<money>[$€£¥])? ?(?P<inside>[(（]|[-−–])? ?"
    r"(?P<digits>\d[\d,]*(?:\.\d+)?) ?(?P<unit>[^\d\s()（）][^\d()（）]{0,19})? ?[)）]? ?(?P<percent>%)?"
)
_SCALES = {
    " billion": r"\bbillions?\b|(?<=[$€£¥]) ?bn?\b|\bbn\b|十亿",
    " million": r"\bmillions?\b|(?<=[$€£¥]) ?mm?\b|\bmn\b|百万",
    " thousand": r"\bthousands?\b|(?<![\d,])['’]?000s?\b|(?<=[$€£¥]) ?k\b|千[美港欧日]?元",
    "亿": "亿",
    "万": "万",
}
_CURRENCIES = {
    "HKD ": r"HK\$|\bHKD\b|港[元币]",
    "$": r"\$|\bUSD\b|\bdollars\b|美元",
    "€": r"€|\bEUR\b|\beuros?\b|欧元",
    "£": r"£|\bGBP\b|\bsterling\b|英镑",
    "JPY ": r"\bJPY\b|\byen\b|日元",
    "¥": r"¥|\b(?:RMB|CNY|yuan)\b|人民币|元",
}
_PERCENT = re.compile(r"%|\bper ?cent(?:age)?\b", re.IGNORECASE)
_UNSCALED = re.compile(r"\bper (?:\w+ ){0,2}share\b|\bEPS\b|每股", re.IGNORECASE)
_COUNT = re.compile(r"\b(?:employees|headcount|number of|shares)\b|人数|股数", re.IGNORECASE)
_BRACKETED = re.compile(r" ?[(（]([^()（）]*)[)）]")
_PERIOD = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d,.]\d)|\bFY ?\d\d\b|\b[QH][1-4]\b")


@dataclass(frozen=True)
class Row:
    quote: Passage
    caption: str
    headers: tuple[str, ...]
    group: str
    texts: tuple[str, ...]

    @property
    def label(self) -> str:
        return self.texts[0]

    @property
    def cells(self) -> list["Cell"]:
        pairs = zip(self.headers[1:], self.texts[1:], strict=False)
        return [Cell(self, header, text) for header, text in pairs if text]


@dataclass(frozen=True)
class Cell:
    row: Row
    header: str
    text: str

    @property
    def period(self) -> str:
        """Its column's or its row's name, where that is one."""
        return next((name for name in (self.header, self.row.label) if _PERIOD.search(name)), "")

    @property
    def measure(self) -> str:
        """What it gives, without its period or its unit."""
        names = (self.row.group, self.row.label, self.header)
        bare = (_without_units(name).rstrip(":：") for name in names if name != self.period)
        return ", ".join(filter(None, bare))

    @property
    def figure(self) -> str:
        """As prose would give it: (12) under "$ in millions" is -$12 million. Empty for words."""
        found = _FIGURE.fullmatch(self.text)
        if not found or (_PERIOD.fullmatch(self.text) and not self.period):
            return ""
        sign, digits = "-" * bool(found["before"] or found["inside"]), found["digits"]
        own = f"{self.header} {self.row.label}"
        if unit := (found["unit"] or found["percent"] or "").strip():
            return f"{sign}{found['money'] or ''}{digits}{' ' * (len(unit) > 1)}{unit}"
        if _PERCENT.search(own) and not found["money"]:
            return f"{sign}{digits}%"
        about = [own, self.row.group, self.row.headers[0], self.row.caption]
        money = found["money"] or _named(_CURRENCIES, about[: 1 if _COUNT.search(own) else None])
        is_unscaled = _UNSCALED.search(f"{self.row.group} {own}")
        scale = _named(_SCALES, about[: 1 if is_unscaled else None])
        noted = "" if money or scale else "".join(f" {u}" for u in _units_in(self.header))
        return f"{sign}{money}{digits}{scale}{noted}"


def row_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(one_line(cell).replace('|', '¦') for cell in cells)} |"


def row_lead(caption: str, headers: Sequence[str], group: str = "") -> str:
    lines = (one_line(caption).strip("|"), row_line(headers), group and row_line([group]))
    return "\n".join(filter(None, lines))


def is_table(passage: Passage) -> bool:
    return bool(ROW.search(passage.lead))


def rows_of(passage: Passage) -> Iterator[Row]:
    if not is_table(passage):
        return
    headers, *groups = map(_texts, ROW.findall(passage.lead))
    caption, group = ROW.sub("", passage.lead).strip(), "".join(texts[0] for texts in groups)
    for line in ROW.finditer(passage.text):
        yield Row(passage.cut(*line.span()), caption, headers, group, _texts(line[0]))


def _texts(line: str) -> tuple[str, ...]:
    return tuple(text.strip() for text in line[1:-1].split("|"))


def _named(patterns: dict[str, str], texts: Sequence[str]) -> str:
    """By the first text that names any. What follows "except" is for other rows."""
    ruling = (re.split(r"\bexcept\b", text)[0] for text in texts)
    found = (n for text in ruling for n, cue in patterns.items() if re.search(cue, text, re.I))
    return next(found, "")


def _units_in(name: str) -> list[str]:
    return [note for note in _BRACKETED.findall(name) if re.fullmatch(r"[^\W\d][\w/]{0,7}", note)]


def _without_units(name: str) -> str:
    def is_unit(note: str) -> bool:
        return bool(_named(_SCALES | _CURRENCIES, [note]) or _PERCENT.search(note))

    return _BRACKETED.sub(lambda found: "" if is_unit(found[1]) else found[0], name)
