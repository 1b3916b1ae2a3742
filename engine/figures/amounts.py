"""A number with its unit: read from prose, and written back the way that its source wrote it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from engine.evidence.guards.scope import without_marks
from engine.text import numbers, units
from engine.text.currencies import CODES, SIGNS
from engine.text.numerals import in_digits
from engine.text.terms import keywords, terms

_TIMES = r"(?:second|minute|hour|day|week|month|year)\b"
_AFTER = re.compile(
    r"(?:[ -]?(?P<name>%|percentage points?|(?!per\b)[A-Za-zµ°]+|个?百分点"
    r"|[美欧港日]?元|个?小时|分钟|[个条次笔人台秒天周月年]))?"
    rf"(?:(?: [a-z]+)?(?: per |/| (?:an?|each|every) (?={_TIMES}))"
    r"(?:(?P<many>\d[\d,]*(?: ?[kKM]| thousand| [mb]illion)?|thousand|[mb]illion) )?"
    r"(?P<per>[A-Za-z]+|小时|分钟|[秒天周月年]))?"
)
_CODE_BEFORE = re.compile(rf"\b({'|'.join(CODES)}) $")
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
    if row and re.match(r"[KMGT]iB|[kmgt]\wbi", spelling):  # a GiB is 7% more than a GB
        row = -row
    return Unit(row or terms(spelling), spelling if row or keywords(spelling) else "")


PERCENT, POINTS = unit("%"), unit("percentage points")
MONEY = frozenset(map(unit, (*SIGNS, *CODES)))  # a sign is kept over its code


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
        if name in SIGNS:
            digits, name = f"{name}{digits}", ""
        per = f"/{self.per.spelling}" if self.per else ""
        return f"{'-' * (shown < 0)}{digits}{' ' * (name not in ('', '%'))}{name}{per}"


def amounts_in(text: str) -> Iterator[tuple[str, Amount]]:
    """Each as it is written, and its value. Years and versions are none."""
    text = in_digits(text, surely=True)
    counted = numbers.possible(without_marks(text))
    end = 0
    for figure, found in numbers.with_places(text):
        if found.start() < end:  # the 1,000 of "per 1,000 requests"
            continue
        after = _AFTER.match(text, found.end())
        assert after
        code = _CODE_BEFORE.search(text, 0, found.start())
        money = found["money"] or (code[1] if code else "")
        own = unit(money or after["name"] or "")
        in_a_name = re.match(r"[A-Za-z_]", text[found.start() - 1 : found.start()])
        if figure.count(".") < 2 and not in_a_name and (figure in counted or money):
            end = after.end() if after["per"] or (own and not money) else found.end()
            scale = next((name for name in _POWERS if name.strip() == found["scale"]), "")
            value = Decimal(figure) / (_how_many(after["many"]) if after["many"] else 1)
            amount = Amount(value, own, unit(after["per"] or ""), scale)
            yield text[code.start() if code else found.start() : end], amount


def amount_of(figure: str) -> Amount | None:
    """Of a text that is one figure, such as a cell's, which may well look like a year."""
    found = amounts_in(re.sub(r"\b(\d)(\d{3})\b(?<![.,]\d{4})", r"\1,\2", figure))
    return next((amount for _, amount in found), None)


def could_be_same(one: str, other: str) -> bool:
    """Whether two figures differ only by sign or rounding, as 900 million and 900,412 thousand."""
    ours, theirs = amount_of(one), amount_of(other)
    if not (ours and theirs):
        return False
    step = max(_last_digit(one, ours), _last_digit(other, theirs))
    return abs(abs(ours.value) - abs(theirs.value)) <= step / 2


def _last_digit(figure: str, amount: Amount) -> Decimal:
    decimals = "".join(re.findall(r"\.(\d+)", figure))
    return Decimal(1).scaleb(_POWERS.get(amount.scale, 0) - len(decimals))


def _how_many(words: str) -> Decimal:
    (figure, _), *_ = numbers.with_places(words if words[0].isdigit() else f"1 {words}")
    return Decimal(figure) or Decimal(1)
