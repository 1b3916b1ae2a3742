"""A number with its unit: read from prose, and written back the way that its source wrote it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from engine.evidence import numbers, units
from engine.evidence.numerals import in_digits
from engine.evidence.scope import without_marks
from engine.evidence.terms import keywords, terms

_TIMES = r"(?:second|minute|hour|day|week|month|year)\b"
_AFTER = re.compile(
    r"(?:[ -]?(?P<name>%|percentage points?|(?!per\b)[A-Za-zµ°]+|个?百分点"
    r"|[美欧港日]?元|个?小时|分钟|[个条次笔人台秒天周月年]))?"
    rf"(?:(?: [a-z]+)?(?: per |/| (?:an?|each|every) (?={_TIMES}))"
    r"(?P<per>[A-Za-z]+|小时|分钟|[秒天周月年]))?"
)
_CODE_BEFORE = re.compile(r"\b(CNY|EUR|GBP|HKD|JPY|RMB|USD) $")
_SHORT_TIMES = {"s": "second", "h": "hour"}
_POWERS = {" thousand": 3, "万": 4, " million": 6, "亿": 8, " billion": 9, " trillion": 12}


@dataclass(frozen=True)
class Unit:
    """Equal in any spelling: $ and dollars, message and messages."""

    key: int | frozenset[str] = frozenset()
    spelling: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return bool(self.key)

    @property
    def is_counted(self) -> bool:
        """As messages are, and megabytes are not."""
        return isinstance(self.key, frozenset)


def unit(spelling: str) -> Unit:
    row, _ = units.quantities(f"1 {_SHORT_TIMES.get(spelling, spelling)}")[0][1]
    return Unit(row or terms(spelling), spelling if row or keywords(spelling) else "")


PERCENT, POINTS = unit("%"), unit("percentage points")
MONEY = frozenset(map(unit, ("$", "€", "£", "¥", "HKD", "JPY")))


@dataclass(frozen=True)
class Amount:
    value: Decimal
    """Never rounded."""
    unit: Unit = Unit()
    per: Unit = Unit()
    scale: str = field(default="", compare=False)

    def __str__(self) -> str:
        shown = self.value.scaleb(-_POWERS.get(self.scale, 0))
        is_share = self.unit in (PERCENT, POINTS)
        # A small figure keeps two significant digits.
        places = 1 if is_share else max(2, 1 - shown.adjusted())
        shown = shown.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
        digits = f"{abs(shown if is_share else shown.normalize()):,f}{self.scale}"
        name = self.unit.spelling
        if name in ("$", "€", "£", "¥"):
            digits, name = f"{name}{digits}", ""
        per = f"/{self.per.spelling}" if self.per else ""
        return f"{'-' * (shown < 0)}{digits}{' ' * (name not in ('', '%'))}{name}{per}"


def amounts_in(text: str) -> Iterator[tuple[str, Amount]]:
    """Each as it is written, and its value. Years and versions are none."""
    text = in_digits(text, surely=True)
    counted = numbers.possible(without_marks(text))
    for figure, found in numbers.with_places(text):
        after = _AFTER.match(text, found.end())
        assert after
        code = _CODE_BEFORE.search(text, 0, found.start())
        money = found["money"] or (code[1] if code else "")
        own = unit(money or after["name"] or "")
        in_a_name = re.match(r"[A-Za-z_]", text[found.start() - 1 : found.start()])
        if figure.count(".") < 2 and not in_a_name and (figure in counted or money):
            end = after.end() if after["per"] or (own and not money) else found.end()
            scale = next((name for name in _POWERS if name.strip() == found["scale"]), "")
            amount = Amount(Decimal(figure), own, unit(after["per"] or ""), scale)
            yield text[code.start() if code else found.start() : end], amount


def amount_of(figure: str) -> Amount | None:
    """Of a text that is one figure, such as a cell's, which may well look like a year."""
    found = amounts_in(re.sub(r"\b(\d)(\d{3})\b(?<![.,]\d{4})", r"\1,\2", figure))
    return next((amount for _, amount in found), None)
