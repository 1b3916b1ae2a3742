"""The numbers in a text, each in one spelling, so that 1.2 million, 1,200,000 and 120万 agree."""

import re
import unicodedata
from decimal import Decimal

from engine.text.numerals import SPELLED, in_digits

_WORDS = {"thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9, "trillion": 12}
_SCALES = _WORDS | {word.title(): power for word, power in _WORDS.items()}
_SCALES |= {"k": 3, "K": 3, "M": 6, "B": 9, "万": 4, "亿": 8}
# Without a currency before them, these are metres, bits and teslas.
_OF_MONEY = {"m": 6, "b": 9, "T": 12, "tn": 12}
_NUMBER = re.compile(
    r"(?P<sign>(?<![\w)%-])[-−])?(?P<money>[$€£¥])?"
    r"(?P<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d{1,3}(?: \d{3})* 000(?!\d)|\d+)"
    r"(?P<rest>(?:\.\d+)*)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)}|(?(money)(?:{'|'.join(_OF_MONEY)})|(?!)))(?![A-Za-z]))?"
)
_SHARED_SCALE = re.compile(
    rf"(\d)(?<!\b(?:19|20)\d\d)((?: to |[-–])[$€£]?[\d.]+( (?:{'|'.join(_WORDS)})))"
)
_YEAR_RANGE = re.compile(r"\b((1[6-9]|20)\d\d ?[-–/] ?)(\d\d)\b(?![-/])")
_ITEM_NUMBER = re.compile(r"(?<=[:;：；]) ?\d[)）]")
_ROUGHLY = re.compile(
    r"(?:(?P<above>at least |exceed(?:ed|s) |more than |over |超过|至少)"
    r"|(?P<below>(?:fewer|less) than |under |不到)"
    r"|about |almost |approximately |around |nearly |roughly |约|近)$",
    re.IGNORECASE,
)
# Nobody calls a figure "more than 5" when it is 500, so that one would count something else.
_ROUNDING, _BOUND = Decimal("1.1"), 3


def stated(text: str) -> set[str]:
    """Those that are surely meant as figures."""
    return _figures(in_digits(_ITEM_NUMBER.sub(" ", text), surely=True))


def possible(text: str) -> set[str]:
    """Every figure that the text can be read as giving."""
    two = {"2"} if re.search(r"\b(?:both|doubled?|pair|twice)\b", text) else set()
    return _figures(in_digits(text, surely=False)) | stated(text) | two


def rounded(statement: str, evidence: str, strictly: bool = False) -> set[str]:
    """The figures that the statement gives as rough or as a bound, and that the evidence fits.

    `strictly`, a rough figure must be right to its last digit other than a closing zero.
    """
    given = [Decimal(figure) for figure in possible(evidence) if figure.count(".") < 2]
    statement, fitting = in_digits(statement, surely=True), set()
    for figure, found in with_places(statement):
        rough = _ROUGHLY.search(statement, 0, found.start())
        if rough and figure.count(".") < 2 and not re.fullmatch(r"1[0-9]\d\d|20\d\d", found[0]):
            value = Decimal(figure)
            low = value / (_BOUND if rough["below"] else 1 if rough["above"] else _ROUNDING)
            high = value * (_BOUND if rough["above"] else 1 if rough["below"] else _ROUNDING)
            if strictly and not (rough["above"] or rough["below"]):
                half = Decimal("0.5").scaleb(int(value.normalize().as_tuple().exponent))
                low, high = max(low, value - half), min(high, value + half)
            if any(low <= exact <= high for exact in given):
                fitting.add(figure)
    return fitting


def respelled(statement: str, evidence: str) -> str:
    """With each amount as the evidence spells it. Models do not know that 120万 is 1.2 million."""
    theirs = dict(with_places(evidence))

    def as_theirs(ours: re.Match[str]) -> str:
        same = theirs.get(_spelling(ours))
        if same is None or same["scale"] == ours["scale"]:
            return ours[0]
        return (
            statement[ours.start() : ours.start("whole")]
            + evidence[same.start("whole") : same.end()]
        )

    return _NUMBER.sub(as_theirs, statement)


def removed(text: str) -> str:
    return _NUMBER.sub(" ", SPELLED.sub(" ", text))


def with_places(text: str) -> list[tuple[str, re.Match[str]]]:
    return [(_spelling(found), found) for found in _NUMBER.finditer(text)]


def with_own_scales(text: str) -> str:
    """So that "10 to 20 million" starts at 10 million."""
    return _SHARED_SCALE.sub(r"\1\3\2", text)


def _figures(text: str) -> set[str]:
    text = _YEAR_RANGE.sub(r"\1\2\3", unicodedata.normalize("NFKC", text))
    return {figure for figure, _ in with_places(with_own_scales(text))}


def _spelling(found: re.Match[str]) -> str:
    digits = (re.sub("[, ]", "", found["whole"]).lstrip("0") or "0") + found["rest"]
    # Otherwise every digit counts: version 3.10 is not version 3.1.
    is_amount = found["money"] or found["scale"] or found.string.startswith("%", found.end())
    if (is_amount or not found["rest"].strip(".0")) and digits.count(".") < 2:
        power = (_SCALES | _OF_MONEY).get(found["scale"], 0)
        digits = f"{Decimal(digits).scaleb(power).normalize():f}"
    return f"-{digits}" if found["sign"] else digits
