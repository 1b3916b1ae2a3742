"""A spreadsheet's value as its number format shows it."""

import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[#0?.][#0?,.]*(?:E[-+]0+)?|.', re.I)
_DATE_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|y+|m+|d+|.', re.IGNORECASE)
_DIGITS = re.compile(r"\.?[#0?]")
_CONDITION = re.compile(r"\[[<>=]")
_SCALES = ("", " thousand", " million", " billion", " trillion")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), number_format)  # Excel keeps 15 digits
    if isinstance(value, date):
        return _date(value, number_format.partition(";")[0])
    return "" if value is None else str(value)


def _number(value: Decimal, number_format: str) -> str:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    wanted = 1 if value < 0 else 2 if value == 0 else 0
    tokens = sections[wanted] if wanted < len(sections) else sections[0]
    patterns = [token for token in tokens if _DIGITS.match(token)]
    # Fractions, telephone numbers and conditions are rare, and the bare value is still true.
    if (
        len(patterns) > 1
        or "@" in tokens
        or _CONDITION.search(number_format)
        or not value.is_finite()
    ):
        return f"{value:f}"
    size = abs(value) * 100 ** tokens.count("%")
    # A format with words of its own, such as 0.0,,"m", says what it has dropped.
    has_words = any(c.isalpha() for t in tokens if t not in patterns for c in _literal(t))
    text = "".join(
        _digits(size, t, names_scale=not has_words) if t in patterns else _literal(t, size)
        for t in tokens
    )
    is_marked = wanted == 1 and len(sections) > 1 and re.search(r"[-−(▲△]", text)
    # Where only red shows that it is negative, text needs the sign.
    return "-" * (value < 0 and not is_marked and bool(text)) + text.strip()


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


def _literal(token: str, size: Decimal = Decimal()) -> str:
    if token.lower() == "general":
        return f"{size:f}"
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.strip('"').removeprefix("\\")


def _date(day: date, number_format: str) -> str:
    """Months in digits come in ISO order, as Excel's order is that of each reader's country."""
    if isinstance(day, datetime) and day.time() != time() and "h" in number_format.lower():
        return day.isoformat(" ", "seconds" if day.second else "minutes")
    tokens = _DATE_TOKEN.findall(number_format)
    fields = {token.lower() for token in tokens if token[0] in "ymdYMDhH"}
    names = {"d": str(day.day), "dd": f"{day:%d}", "ddd": f"{day:%a}", "dddd": f"{day:%A}"}
    names |= {"mmm": f"{day:%b}", "mmmm": f"{day:%B}", "yy": f"{day:%Y}", "yyyy": f"{day:%Y}"}
    if not fields or not fields <= names.keys():
        return f"{day:%Y-%m-%d}"
    return "".join(names.get(token.lower()) or _literal(token) for token in tokens)
