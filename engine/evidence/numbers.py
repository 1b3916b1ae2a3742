"""The numbers in a text, each in one spelling, so that 1.2 million, 1,200,000 and 120万 agree."""

import re
import unicodedata
from decimal import Decimal

from engine.evidence.names import MONTHS

_SCALES = {
    **dict.fromkeys(("thousand", "k"), 3),
    **dict.fromkeys(("million", "mn", "M"), 6),
    **dict.fromkeys(("billion", "bn"), 9),
    "trillion": 12,
    "万亿": 12,
    "千万": 7,
    "百万": 6,
    "万": 4,
    "亿": 8,
}
_NUMBER = re.compile(
    r"(?P<sign>(?<![\w)%-])[-−])?(?P<money>[$€£¥])?"
    r"(?P<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?P<rest>(?:\.\d+)*)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})(?![A-Za-z]))?"
)
_ROUGHLY = re.compile(
    r"(?:(?P<above>at least |more than |over |超过|至少)"
    r"|(?P<below>(?:fewer|less) than |under |不到)"
    r"|about |almost |approximately |around |nearly |roughly |约|近)$",
    re.IGNORECASE,
)
# Nobody calls a figure "more than 5" when it is 500, so that one would count something else.
_ROUNDING, _BOUND = Decimal("1.1"), 3
_YEAR_RANGE = re.compile(r"\b((1[6-9]|20)\d\d ?[-–/] ?)(\d\d)\b(?![-/])")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {
    **{
        word: n
        for n, word in enumerate(f"{_UNITS} fifteen sixteen seventeen eighteen nineteen".split())
    },
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{word: n for n, word in enumerate(_ORDINALS.split(), 1)},
}
_VAGUE = {"one", "zero", *_ORDINALS.split()}
_SPELLED = re.compile(
    rf"\b(?:(?:{'|'.join(_TENS.split())})[ -](?:{'|'.join(_UNITS.split()[1:10])})"
    rf"|(?:{'|'.join(_ENGLISH)})(?: hundred)?)\b",
    re.IGNORECASE,
)
_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_CHINESE = re.compile(f"(?<![\\d百千])(?!百分)[{''.join([*_DIGITS, *_PLACES])}]+")


def stated(text: str) -> set[str]:
    """Those that are surely meant as figures. "One", "second" and 一 are mostly not."""
    text = _SPELLED.sub(lambda run: run[0] if run[0].lower() in _VAGUE else _spelled(run[0]), text)
    text = _CHINESE.sub(lambda run: _figure(run[0]) if _is_figure(run) else run[0], text)
    return _in_digits(re.sub(r"(?<=[:;：；]) ?\d[)）]", " ", text))  # "1) ... 2) ..."


def possible(text: str) -> set[str]:
    """Every figure that the text can be read as giving."""
    dated = re.sub(rf"\b({'|'.join(MONTHS)})\b", lambda m: f" {MONTHS.index(m[0]) + 1}; ", text)
    return {
        *_in_digits(dated),
        *_in_digits(_SPELLED.sub(lambda run: _spelled(run[0]), text)),
        *_in_digits(_CHINESE.sub(lambda run: _figure(run[0]), text)),
        *(["2"] if re.search(r"\b(?:both|doubled?|pair|twice)\b", text) else []),
    }


def rounded(statement: str, evidence: str) -> set[str]:
    """The figures that the statement gives as rough or as a bound, and that the evidence fits."""
    given = [Decimal(figure) for figure in possible(evidence) if figure.count(".") < 2]
    fitting = set()
    for figure, found in with_places(statement):
        if figure.count(".") < 2 and (rough := _ROUGHLY.search(statement, 0, found.start())):
            low = Decimal(figure) / (_BOUND if rough["below"] else _ROUNDING)
            high = Decimal(figure) * (_BOUND if rough["above"] else _ROUNDING)
            if any(low <= exact <= high for exact in given):
                fitting.add(figure)
    return fitting


def removed(text: str) -> str:
    return _NUMBER.sub(" ", _SPELLED.sub(" ", text))


def with_places(text: str) -> list[tuple[str, re.Match[str]]]:
    return [(_spelling(found), found) for found in _NUMBER.finditer(text)]


def _in_digits(text: str) -> set[str]:
    text = _YEAR_RANGE.sub(r"\1\2\3", unicodedata.normalize("NFKC", text))
    return {figure for figure, _ in with_places(text)}


def _spelled(words: str) -> str:
    parts = re.split("[ -]", words.lower())
    total = 0
    for part in parts:
        total = total * 100 if part == "hundred" else total + _ENGLISH[part]
    return str(total)


def _is_figure(run: re.Match[str]) -> bool:
    """Not the 十 of 十分 ("very"), but the 三 of 三天 ("three days")."""
    counts = run.string[run.end() : run.end() + 1] in list("万亿倍天年月岁元") and run[0] != "一"
    return counts or (len(run[0]) > 1 and run[0] != "一一")


def _spelling(found: re.Match[str]) -> str:
    digits = (found["whole"].replace(",", "").lstrip("0") or "0") + found["rest"]
    # Otherwise every digit counts: version 3.10 is not version 3.1.
    is_amount = found["money"] or found["scale"] or not found["rest"].strip(".0")
    if is_amount and digits.count(".") < 2:
        digits = f"{Decimal(digits).scaleb(_SCALES.get(found['scale'], 0)).normalize():f}"
    return f"-{digits}" if found["sign"] else digits


def _figure(numeral: str) -> str:
    if not _PLACES.keys() & set(numeral):
        return "".join(str(_DIGITS[digit]) for digit in numeral)
    total = digit = 0
    for character in numeral:
        if character in _PLACES:
            total, digit = total + (digit or 1) * _PLACES[character], 0
        else:
            digit = _DIGITS[character]
    return str(total + digit)
