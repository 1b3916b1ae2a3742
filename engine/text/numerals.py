"""Rewrites numbers that are spelled out, in English or Chinese, in digits."""

import re
import unicodedata
from decimal import Decimal

_SMALL = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ENGLISH = {
    **{word: n for n, word in enumerate(_SMALL.split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{word: n for n, word in enumerate(_ORDINALS.split(), 1)},
}
_VAGUE = {"a", "one", "zero", *_ORDINALS.split()}
_COMPOUND = rf"(?:{'|'.join(_TENS.split())})[ -](?:{'|'.join(_SMALL.split()[1:10])})"
_BELOW_100 = rf"(?:{_COMPOUND}|{'|'.join(_ENGLISH)})"
SPELLED = re.compile(
    rf"\b(?:(?:a|{_BELOW_100}) hundred(?: (?:and )?{_BELOW_100})?|{_BELOW_100}"
    r"|a(?= (?:thousand|[mb]illion)))\b",
    re.IGNORECASE | re.ASCII,
)

_DIGITS = {digit: n for n, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_GROUPS = {"万": 10**4, "亿": 10**8}
_HAN = "".join([*_DIGITS, *_PLACES, *_GROUPS])
_PART = re.compile(rf"\d+(?:\.\d+)?|[{_HAN}]")
_CHINESE = re.compile(
    rf"(?<![\d.,])(?P<whole>(?:(?:\d+(?:\.\d+)?[多余]?)?(?!百分|千[克米瓦])[{_HAN}])+)"
    rf"(?:点(?P<rest>[{''.join(_DIGITS)}]+))?"
    r"(?P<tenths>成(?![为立功本员])(?P<more>[二三四五六七八九](?![十百千万个年月天]))?)?"
)
_PER_HUNDRED = re.compile(
    rf"百分之(\d+(?:\.\d+)?|[{''.join(_DIGITS)}十百]+(?:点[{''.join(_DIGITS)}]+)?)"
)
_COUNTED = re.compile("[倍天年月岁元家个名位次种项台人条座所小分秒周]")
_WIDE = re.compile(r"(?:[－＋](?=\d)|[０-９％．]|(?<=[０-９])，(?=[０-９]{3}(?![０-９年])))+")


def in_digits(text: str, surely: bool) -> str:
    """With `surely`, it leaves those that are mostly no figures: "one", "second", 一, 十分."""

    def english(found: re.Match[str]) -> str:
        is_scaled = re.match(r" (?:thousand|[mb]illion)", text[found.end() : found.end() + 9])
        is_vague = found[0].lower() in _VAGUE and not is_scaled
        return found[0] if surely and is_vague else str(_english(found[0]))

    def chinese(found: re.Match[str]) -> str:
        return found[0] if surely and not _is_figure(found) else _chinese(found)

    text = _PER_HUNDRED.sub(lambda found: f"{in_digits(found[1], surely=False)}%", text)
    return _CHINESE.sub(chinese, SPELLED.sub(english, text))


def in_figures(text: str) -> str:
    """With its sure numbers in ordinary digits, also those that were full-width."""
    return in_digits(narrowed(text), surely=True)


def narrowed(text: str) -> str:
    """Full-width figures in ordinary digits. A comma or a dash is theirs only beside a digit."""
    return _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)


def _english(spelled: str) -> int:
    total = 0
    for word in re.split("[ -]", spelled.lower()):
        total = total * 100 if word == "hundred" else total + _ENGLISH.get(word, word == "a")
    return total


def _is_figure(found: re.Match[str]) -> bool:
    whole = found["whole"]
    if (
        whole[0] in "百千万亿"
        or whole in ("一一", "万一")
        or found.string.startswith("十分", found.start())
        or found.string.startswith(("几十", "数十"), max(found.start() - 1, 0))
    ):
        return False
    counts = whole != "一" and _COUNTED.match(found.string, found.end())
    return bool(len(whole) > 1 or found["rest"] or found["tenths"] or counts)


def _chinese(found: re.Match[str]) -> str:
    whole = found["whole"]
    rest = "".join(str(_DIGITS[digit]) for digit in found["rest"] or "")
    if all(character in _DIGITS for character in whole):
        figure = "".join(str(_DIGITS[digit]) for digit in whole)  # a year is read digit by digit
    else:
        figure = f"{_value(whole).normalize():f}"
    if found["tenths"]:
        return f"{figure}{_DIGITS.get(found['more'], 0)}%"
    return f"{figure}.{rest}".rstrip(".")


def _value(numeral: str) -> Decimal:
    total = group = digit = Decimal(0)
    for part in _PART.findall(numeral):
        if part in _PLACES:
            group, digit = group + (digit or 1) * _PLACES[part], Decimal(0)
        elif part in _GROUPS:
            # In 万亿 the larger group multiplies the smaller, and in 1亿2000万 they add up.
            lower, total = (total, Decimal(0)) if total < _GROUPS[part] else (Decimal(0), total)
            total += (lower + group + digit or 1) * _GROUPS[part]
            group = digit = Decimal(0)
        else:
            digit = Decimal(_DIGITS.get(part, part))
    return total + group + digit
