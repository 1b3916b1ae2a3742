"""Tables in sources.

Whatever its file's format, a row is stored as one line, `| Revenue | 4,120 | 3,890 |`. Its `lead`
holds what gives it its meaning, a line for each: the caption with any note on units, the row of
headers, and the row that names its group, if it is in one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from engine.evidence.tables.notes import (
    FOOTNOTE_MARK,
    bare,
    currency_in,
    has_plain_currency,
    scale_in,
    unit_in,
)
from engine.text.numerals import narrowed
from engine.text.periods import periods_in
from engine.text.sentences import ROW, one_line
from engine.values import Passage

_FIGURE = re.compile(
    r"(?:(?P<before>[(（]|[-−–])|\+)?(?:US)?(?P<money>[$€£¥])? ?(?P<inside>[(（]|[-−–])? ?"
    r"(?P<digits>(?:\d{1,3}(?:(?:,\d\d)*(?:,\d{3})+|(?: \d{3})+)|\d+)(?:\.\d+)?)(?P<after>-$)? ?"
    r"(?P<unit>[^\d\s()（）][^\d()（）]{0,19})? ?[)）]? ?(?P<percent>%)?"
)
_FOOTNOTE = re.compile(rf"(?<=[\d%)])(?: ?(?:{FOOTNOTE_MARK}))+$")
_COMMA_NOTE = "(decimal comma)"
_DECIMAL_COMMA = re.compile(
    r"\D{0,4}(?:\d+|\d{1,3}(?:[. ]\d{3})+)(?:,\d\d?|(?<=\.\d{3})\.\d{3})\D{0,4}"
)
_DECIMAL_POINT = re.compile(r"\D{0,4}(?:[\d,]+\.\d\d?|[1-9][\d,]*,\d{3})\D{0,4}")
_MISSING = re.compile(
    r"[-–—.…?/]+|n[./]?[adm]\.?|nan|null|-?inf(?:inity)?|tb[ad]|unknown|#[\w/]+[!?]|#n/a"
    r"|not (?:applicable|available|disclosed|meaningful|reported)|不适用|不详|未披露|未知|暂无",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-:| ]*-[-:| ]*")
_PER_UNIT = re.compile(r"\bper[ -](?!cent|year|annum)\w+|\bEPS\b|\bprice\b|每股|人均|单价", re.I)
_SHARES = re.compile(r"\bshares\b|股数", re.IGNORECASE)
_NO_MONEY = re.compile(
    r"\b(?:employees|headcount|number of|ratio|staff)\b|^(?:customers|stores)\b|人数|数量", re.I
)
_YEAR = re.compile(r"(?:1[6-9]|20)\d\d")
_TIME = re.compile(r"(?:fiscal )?(?:date|month|period|quarter|year)|年[份度]?|日期|季度", re.I)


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

    @cached_property
    def cells(self) -> list["Cell"]:
        pairs = zip(self.headers[1:], self.texts[1:], strict=False)
        return [Cell(self, header, text) for header, text in pairs if text]


@dataclass(frozen=True)
class Cell:
    row: Row
    header: str
    text: str

    @cached_property
    def period(self) -> str:
        """The name of its column, row or group, or its row's date, where that is one."""
        pairs = zip(self.row.headers, self.row.texts, strict=False)
        dates = [
            text for header, text in pairs if header != self.header and _TIME.fullmatch(header)
        ]
        names = (self.header, self.row.label, *dates, self.row.group)
        return next(filter(_is_dated, names), "")

    @cached_property
    def names(self) -> list[str]:
        """Its row's and column's, with any between them, as under "Year, Company, Revenue"."""
        row = self.row
        left = (cell for cell in row.cells[: row.cells.index(self)] if cell.header != self.header)
        keys = (cell.text for cell in left if _is_key(cell.header, cell.text) and not cell.figure)
        names = (row.label, *keys, self.header)
        return list(filter(None, (bare(name) for name in names if name != self.period)))

    @property
    def measure(self) -> str:
        """What it gives, without its period or its unit."""
        group = bare(self.row.group) * (self.row.group != self.period)
        return ", ".join(filter(None, (group, *self.names)))

    @property
    def is_missing(self) -> bool:
        """Whether it only says that there is no value, or holds a spreadsheet's error."""
        return bool(_MISSING.fullmatch(self.text))

    @property
    def is_per_unit(self) -> bool:
        return bool(_PER_UNIT.search(" ".join((*self._own, self._shared[0]))))

    @cached_property
    def figure(self) -> str:
        """As prose would give it: (12) under "$ in millions" is -$12 million. Empty for words."""
        text = _FOOTNOTE.sub("", narrowed(self.text).strip("*"))
        if self.row.caption.endswith(_COMMA_NOTE):
            text = text.translate(str.maketrans(",.", ".,"))
        found = _FIGURE.fullmatch(text)
        if not found or _TIME.fullmatch(self.header) or _is_dated(found["unit"] or ""):
            return ""
        sign = "-" * bool(found["before"] or found["inside"] or found["after"])
        money, unit = found["money"] or "", (found["unit"] or found["percent"] or "").strip()
        digits = _in_thousands(found["digits"])
        if money == "$" and self._currency.endswith("D ") and "US" not in text:
            money = self._currency
        if unit:
            is_scale = scale_in(f"${unit}") and not currency_in(unit)
            money = money or (self._currency if is_scale else "")
            return f"{sign}{money}{digits}{' ' * (len(unit) > 1)}{unit}"
        if not money and (unit := self._unit):
            return f"{sign}{digits}{unit}"
        figure = f"{sign}{money or self._currency}{digits}{self._scale}"
        return "" if _YEAR.fullmatch(figure) and not self.period else figure

    @property
    def _own(self) -> tuple[str, str]:
        return self.row.label, self.header

    @property
    def _shared(self) -> tuple[str, ...]:
        """Notes on many cells, nearest first. What follows "except" is for other rows."""
        notes = (self.row.group, self.row.headers[0], self.row.caption)
        return tuple(re.split(r"\bexcept\b|除", note)[0] for note in notes)

    @property
    def _unit(self) -> str:
        """Any other than money, with its scale."""
        for note in (*self._own, *self._shared):
            if unit := unit_in(note):
                return unit if unit == "%" else f"{scale_in(note)} {unit}"
            if currency_in(note) or scale_in(note):
                break
        return ""

    @property
    def _currency(self) -> str:
        counts = any(_NO_MONEY.search(name) or _SHARES.search(name) for name in self._own)
        return currency_in(*self._own, *(() if counts else self._shared))

    @property
    def _scale(self) -> str:
        names = " ".join((*self._own, self.row.group))
        if own := scale_in(*self._own):
            return own
        if _SHARES.search(names):
            on_shares = _SHARES.split(self.row.caption)[1:]
            return scale_in(*on_shares, *self._shared)
        counts = any(map(_NO_MONEY.search, self._own)) and currency_in(*self._shared)
        if counts or self.is_per_unit or any(map(has_plain_currency, self._own)):
            return ""
        return scale_in(*self._shared)


def row_line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(one_line(cell).replace('|', '¦') for cell in cells)} |"


def row_lead(caption: str, headers: Sequence[str], group: str = "") -> str:
    lines = (one_line(caption).strip("|"), row_line(headers), group and row_line([group]))
    return "\n".join(filter(None, lines))


def marked_caption(caption: str, cells: Iterable[str]) -> str:
    """Only the whole table shows whether 1.234 is over a thousand, and a row is read alone."""
    texts = list(cells)
    # One "3,4" may be a list of notes, so the figures are counted.
    commas, points = (len([*filter(p.fullmatch, texts)]) for p in (_DECIMAL_COMMA, _DECIMAL_POINT))
    return f"{caption} {_COMMA_NOTE}".strip() if commas > points else caption


def is_table(passage: Passage) -> bool:
    return bool(ROW.search(passage.lead))


def rows_of(passage: Passage) -> Iterator[Row]:
    if not is_table(passage):
        return
    headers, *groups = map(_texts, ROW.findall(passage.lead))
    caption, group = ROW.sub("", passage.lead).strip(), "".join(texts[0] for texts in groups)
    for line in ROW.finditer(passage.text):
        if (texts := _texts(line[0])) != headers and not _RULE.fullmatch(line[0]):
            yield Row(passage.cut(*line.span()), caption, headers, group, texts)


def _in_thousands(digits: str) -> str:
    """1,20,000 and 120 000 are 120,000."""
    whole, point, rest = digits.partition(".")
    plain = re.sub("[, ]", "", whole)
    return digits if plain == whole else f"{int(plain):,}{point}{rest}"


def _is_key(header: str, text: str) -> bool:
    """Whether a cell of words says what the figures beside it are of."""
    is_remark = re.search(r"\b(?:comments?|currency|notes?|ref|units?)\b|注|单位", header, re.I)
    is_name = re.search(r"[^\W\d]{2}", text) and bare(f"({text})")
    return bool(is_name) and not (is_remark or _is_dated(text) or _is_dated(header))


def _texts(line: str) -> tuple[str, ...]:
    return tuple(text.strip() for text in re.split(r"(?<!\\)\|", line[1:-1]))


@lru_cache(maxsize=1000)
def _is_dated(name: str) -> bool:
    return bool(periods_in(name))
