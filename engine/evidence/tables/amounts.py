"""Whether a figure in a statement is a cell's, in size, sign and unit."""

import re
from dataclasses import dataclass

from engine.evidence.tables.rows import Cell
from engine.text import numbers, units
from engine.text.polarity import BY_SO_MUCH, CHANGE, LOSS, direction

_GAIN = re.compile(r"\b(?:earnings|gains?|income|inflows?|profits?|surplus)\b|利润|收益|盈", re.I)
_MINUS = re.compile(r"(?:\b(?:minus|negative) |负|[-−–](?=[$€£¥]))$")
# Accounts print these in brackets because they are subtracted, and prose gives them unsigned.
_OUTLAY = re.compile(
    r"\b(?:amorti[sz]ation|capex|charges?|costs?|depreciation|dividends|expenditures?|expenses?"
    r"|paid|payments?|purchases?|repayments?|repurchases?|tax(?:es)?|(?<!\()used)\b|成本|费用|支出",
    re.IGNORECASE,
)
_DENIED = re.compile(r"(?:\b(?:never|not)|n['’]t) (?:\w+ )?$|(?:不是|并非|[没未]有?达到)$")
_SYMBOL = re.compile(r" ?([a-z]?[A-Z][A-Za-z]{0,2})(?![A-Za-z])")
# In prose these letters may be anything. After a cell's figure they are units.
_SHORT = {"m": "metres", "s": "seconds", "h": "hours", "t": "tonnes", "in": "inches"}
_NO_UNIT: units.Unit = (None, None)


@dataclass(frozen=True)
class Amount:
    """A figure in a statement, with the words of its clause."""

    before: str
    written: str
    after: str

    @property
    def unit(self) -> units.Unit:
        return _unit_of(self.written + self.after)

    @property
    def symbol(self) -> str:
        """Such as Wh, which `units` may not know."""
        found = _SYMBOL.match(self.after)
        return found[1] if found else ""


def has_size(amount: Amount, cell: Cell) -> bool:
    if not cell.figure:
        return False
    ours, theirs = amount.written.lstrip("-−"), _spelled(cell).lstrip("-")
    given = {_plain(figure) for figure, _ in numbers.with_places(theirs)[:1]}
    (figure, _), *_ = numbers.with_places(ours)
    # The next year's figure is often within a tenth of this one's.
    rough = numbers.rounded(amount.before + ours, theirs, strictly=True)
    return _plain(figure) in given or figure in rough or _is_converted(amount, cell)


def difference(amount: Amount, cell: Cell) -> str:
    """What else sets it apart from a cell of its size."""
    is_rate = CHANGE.search(f"{cell.row.group} {cell.row.caption} {cell.row.quote.heading}")
    if re.search(f"{BY_SO_MUCH}$", amount.before) and not (is_change(cell) or is_rate):
        return "as a level, and not as a change"
    if _DENIED.search(amount.before):
        return "where the statement denies it"
    if not _has_sign(amount, cell):
        return "with the other sign"
    return "" if _has_unit(amount, cell) or _is_converted(amount, cell) else "in another unit"


def shares_unit(amount: Amount, cell: Cell) -> bool:
    if amount.unit[0]:
        return amount.unit[0] == unit_of(cell)[0]
    return bool(amount.symbol) and cell.figure.endswith(f" {amount.symbol}")


def unit_of(cell: Cell) -> units.Unit:
    return _unit_of(_spelled(cell))


def is_change(cell: Cell) -> bool:
    return bool(CHANGE.search(f"{cell.row.label} {cell.header}"))


def is_loss(cell: Cell) -> bool:
    """Under "Net loss" it is one with or without its brackets."""
    names = f"{cell.row.label} {cell.header}"
    if _GAIN.search(names):
        return cell.figure.startswith("-")
    return bool(LOSS.search(names))


def is_named_loss(cell: Cell) -> bool:
    """As under "Net loss", and not under "Net income (loss)"."""
    return is_loss(cell) and not _GAIN.search(f"{cell.row.label} {cell.header}")


def is_outlay(cell: Cell) -> bool:
    names = f"{cell.row.label} {cell.header}"
    is_result = _GAIN.search(re.sub(r"(?i)income tax", "tax", names)) or is_change(cell)
    return bool(_OUTLAY.search(f"{cell.row.group} {names}")) and not is_result


def _plain(figure: str) -> str:
    """In a table 2.10 is 2.1, since it is no version."""
    return figure.rstrip("0").rstrip(".") if "." in figure else figure


def _spelled(cell: Cell) -> str:
    number, _, last = re.sub(r"^(-?)([A-Z]{3}) (.*)", r"\1\3 \2", cell.figure).rpartition(" ")
    return f"{number} {_SHORT.get(last, last)}".strip()


def _unit_of(text: str) -> units.Unit:
    return next((unit for _, unit in units.quantities(text)), _NO_UNIT)


def _is_converted(amount: Amount, cell: Cell) -> bool:
    ours = amount.written + amount.after
    return numbers.with_places(ours)[0][0] in units.converted(ours, _spelled(cell))


def _has_unit(amount: Amount, cell: Cell) -> bool:
    ours, theirs, percent = amount.unit, unit_of(cell), _unit_of("1%")
    last = cell.figure.partition(" ")[2].rpartition(" ")[2]
    if theirs == percent and not ours[0]:
        return not numbers.with_places(amount.written)[0][1]["scale"]
    if not theirs[0] and _SYMBOL.fullmatch(last):
        return not ours[0] and amount.symbol in ("", last)
    return not units.differ(ours, theirs)


def _has_sign(amount: Amount, cell: Cell) -> bool:
    minus = amount.written[0] in "-−" or bool(_MINUS.search(amount.before))
    minus = minus or (amount.before.endswith("(") and amount.after.startswith(")"))
    negative = cell.figure.startswith("-")
    if is_loss(cell):
        return minus or _says_loss(amount)
    if change := re.search(f"{BY_SO_MUCH}$", amount.before):
        minus = minus or direction(change[0]) < 0 or change[0].startswith("down")
    elif is_change(cell):
        minus = minus or direction(amount.after) < 0
    if negative and is_outlay(cell):
        return True
    return negative == (minus or _says_loss(amount))


def _says_loss(amount: Amount) -> bool:
    """By the nearest word for a result: "swung from a loss of 12 to a profit of 96"."""
    loss, gain = (
        max((found.end() for found in words.finditer(amount.before)), default=0)
        for words in (LOSS, _GAIN)
    )
    if LOSS.search(amount.after) or _GAIN.search(amount.after):
        return bool(LOSS.search(amount.after))
    return loss > gain
