"""The numbers in a text, each in one spelling, so that 1.2 million, 1,200,000 and 120万 agree."""

import re
import unicodedata
from decimal import Decimal

_SCALES = {
    **dict.fromkeys(("thousand", "k"), 3),
    **dict.fromkeys(("million", "M"), 6),
    **dict.fromkeys(("billion", "bn"), 9),
    "trillion": 12,
    "万": 4,
    "亿": 8,
}
_NUMBER = re.compile(
    r"(?P<sign>(?<![\w)%-])[-−])?(?P<money>[$€£¥])?"
    r"(?P<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?P<rest>(?:\.\d+)*)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})(?![A-Za-z]))?"
)
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH = {
    **{
        word: n
        for n, word in enumerate(f"{_UNITS} fifteen sixteen seventeen eighteen nineteen".split())
    },
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
}
_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_CHINESE = re.compile(f"[{''.join([*_DIGITS, *_PLACES])}]+")


def stated(text: str) -> set[str]:
    """Those that are surely meant as figures. "One" and 一 are mostly not."""
    return _in_digits(
        _CHINESE.sub(lambda run: _figure(run[0]) if len(run[0]) > 1 else run[0], text)
    )


def possible(text: str) -> set[str]:
    """Every figure that the text can be read as giving."""
    words = re.findall(r"[a-z]+(?:-[a-z]+)?", text.lower())
    spelled = (
        sum(_ENGLISH[part] for part in word.split("-") if part in _ENGLISH)
        for word in words
        if word.split("-")[0] in _ENGLISH
    )
    figures = _in_digits(text) | _in_digits(_CHINESE.sub(lambda run: _figure(run[0]), text))
    return figures | set(map(str, spelled))


def _in_digits(text: str) -> set[str]:
    return {_spelling(found) for found in _NUMBER.finditer(unicodedata.normalize("NFKC", text))}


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
