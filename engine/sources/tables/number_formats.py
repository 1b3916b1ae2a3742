"""A spreadsheet's value as its number format shows it."""

import operator
import re
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import isfinite

from xlrd.formatting import std_format_strings

from engine.sources.tables.date_formats import is_date_format, literal, shown_date, shown_serial

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[#0?.][#0?,.]*(?:E[-+]0+)?|.', re.I)
_DIGITS = re.compile(r"\.?[#0?]")
_CONDITION = re.compile(r"\[(<>|[<>]=?|=) *(-?\d*\.?\d+)\]")
_COLOUR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|colou?r ?\d+)\]", re.I)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"=": operator.eq, "<>": operator.ne}
_FRACTION = re.compile(r"([#0][#0,]*\\? )?[#0?]+/([#0?]{1,5}|[1-9]\d{0,4})")
_NEGATIVE = re.compile(r"[-−(▲△▼]")
_SCALES = ("", " thousand", " million", " billion", " trillion")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
# Each East Asian edition of Excel has its own dates and times under these numbers.
_EAST_ASIAN = dict.fromkeys((*range(27, 37), *range(50, 59)), "yyyy-mm-dd") | {
    32: "h:mm",
    33: "h:mm:ss",
}


def built_in(number: int) -> str:
    """A format that files name only by its number."""
    return str(std_format_strings.get(number) or _EAST_ASIAN.get(number, "General"))


def colour_in(number_format: str, value: object) -> str:
    """Such as "red" for [Red], which replaces the font's colour."""
    if "[" not in number_format:
        return ""
    sections = _sections(number_format[:255])
    tokens = sections[-1] if len(sections) > 3 or "@" in sections[-1] else []
    if isinstance(value, int | float) and isfinite(value):
        tokens = _section_for(Decimal(f"{value:.15g}"), sections)
    found = _COLOUR.search("".join(tokens))
    return found[1].lower() if found else ""


def is_met(condition: str, value: float) -> bool:
    """Such as ">=0"."""
    found = _CONDITION.fullmatch(f"[{condition}]")
    return bool(found and _COMPARISONS[found[1]](value, float(found[2])))


def shown(value: object, number_format: str, from_1904: bool = False) -> str:
    """With `from_1904`, days count from that year, as in old workbooks from a Mac."""
    sections = _sections(number_format[:255])  # Excel's own limit
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        return shown_date(value, "".join(sections[0]))
    if isinstance(value, int | float):
        number = Decimal(f"{value:.15g}")  # Excel keeps 15 digits
        if not number.is_finite():
            return str(value)
        if is_date_format(first := "".join(sections[0])):
            return shown_serial(value, first, from_1904) or f"{number:f}"
        return _number(number, sections)
    text = "" if value is None else str(value)
    if text and (len(sections) > 3 or "@" in sections[-1]):
        return "".join(text if token == "@" else _literal(token, text) for token in sections[-1])
    return text


def with_sign_and_scale(text: str, value: float) -> str:
    """For a value that another program has formatted, with what only a colour or a comma said."""
    digits = re.fullmatch(r"(\W*)(\d[\d,.]*)([^\w%]*)", text)
    if digits and (size := float(re.sub(r"[,.]", "", digits[2]))):
        decimals = len(digits[2].partition(".")[2])
        for power, scale in enumerate(_SCALES[1:], 1):
            if (
                "," not in digits[2][-3:]
                and abs(abs(value) / 1000**power * 10**decimals - size) <= 0.5
            ):
                text = f"{digits[1]}{digits[2]}{scale}{digits[3]}"
                break
    is_unsigned = value < 0 and re.search("[1-9]", text) and not _NEGATIVE.search(text)
    return f"-{text}" if is_unsigned else text


@lru_cache(maxsize=1000)
def _sections(number_format: str) -> list[list[str]]:
    """The tokens for positive numbers, negative ones, zero and text."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: Decimal, sections: list[list[str]]) -> list[str]:
    numeric = [tokens for tokens in sections[:3] if "@" not in tokens] or [["General"]]
    conditions = [_CONDITION.search("".join(tokens)) for tokens in numeric]
    if not any(conditions):
        wanted = 1 if value < 0 else 2 if value == 0 else 0
        return numeric[wanted] if wanted < len(numeric) else numeric[0]
    met = (
        tokens
        for tokens, condition in zip(numeric, conditions, strict=True)
        if not condition or _COMPARISONS[condition[1]](value, Decimal(condition[2]))
    )
    return next(met, ["General"])


def _number(value: Decimal, sections: list[list[str]]) -> str:
    tokens = _section_for(value, sections)
    patterns = [token for token in tokens if _DIGITS.match(token)]
    size = abs(value) * 100 ** tokens.count("%")
    if fraction := _FRACTION.fullmatch("".join(tokens)):
        text = _fraction(size, fraction[2], is_mixed=bool(fraction[1]))
    elif len(patterns) > 1:
        text = _spread(size, tokens, patterns)
    else:
        # A format with words of its own, such as 0.0,,"m", says what it has dropped.
        has_words = any(c.isalpha() for t in tokens if t not in patterns for c in literal(t))
        text = "".join(
            _digits(size, t, not has_words) if t in patterns else _literal(t, f"{size:f}")
            for t in tokens
        ).strip()
    is_marked = tokens is not sections[0] and _NEGATIVE.search(text)
    # Where only red shows that it is negative, text needs the sign.
    return "-" * bool(value < 0 and not is_marked and re.search("[1-9]", text)) + text


def _literal(token: str, general: str) -> str:
    return general if token.lower() == "general" else literal(token)


def _fraction(size: Decimal, denominator: str, is_mixed: bool) -> str:
    exact = Fraction(size)
    if denominator[0] in "#0?":
        near = exact.limit_denominator(10 ** len(denominator) - 1)
        above, below = near.numerator, near.denominator
    else:
        above, below = round(exact * int(denominator)), int(denominator)
    whole, rest = divmod(above, below)
    if not is_mixed:
        return f"{above}/{below}"
    return f"{whole or ''} {rest}/{below}".strip() if rest else str(whole)


def _spread(size: Decimal, tokens: list[str], patterns: list[str]) -> str:
    """Digits with text between them, as in a telephone number or in 0"."0,"万"."""
    if any(re.search(r"[.Ee]|,.", pattern) for pattern in patterns):
        return f"{size:f}"
    digits = f"{_ROUNDING.quantize(size / 1000 ** patterns[-1].count(','), Decimal(1)):f}"
    text, left = "", len(patterns)
    for token in reversed(tokens):
        if token in patterns:
            left -= 1
            cut = -len(token.rstrip(",")) if left else 0
            digits, token = digits[:cut], f'"{digits[cut:].zfill(token.count("0"))}"'
        text = literal(token) + text
    return text.strip()


def _digits(size: Decimal, pattern: str, names_scale: bool) -> str:
    digits, exponent, _ = pattern.upper().partition("E")
    bare = digits.rstrip(",")
    whole, _, decimals = bare.partition(".")
    if exponent:
        return f"{float(size):.{len(decimals)}E}"
    if not size and "0" not in bare:
        return ""
    dropped = min(len(digits) - len(bare), len(_SCALES) - 1)  # a thousand for each comma at the end
    scaled = size / 1000**dropped
    rounded = _ROUNDING.quantize(scaled, Decimal(1).scaleb(-min(len(decimals), 30)))
    before, _, after = f"{rounded:{',' * (',' in whole)}f}".partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    figure = f"{before.zfill(whole.count('0'))}.{after}".rstrip(".")
    return figure + _SCALES[dropped] if names_scale else figure
