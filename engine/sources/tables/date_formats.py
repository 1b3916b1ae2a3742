"""A spreadsheet's date, time or duration as its number format shows it."""

import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache

_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|AM/PM|A/P|上午/下午|y+|m+|d+|h+|s+|\.0+|.', re.IGNORECASE
)
_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]")
_HALVES = ("am/pm", "a/p", "上午/下午")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_DAY = 86_400
_LAST_DAY = 2_957_003  # 31 December 9999, counted from 1904


def literal(token: str) -> str:
    """The text that a part of a format adds, such as a currency's sign."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.strip('"').removeprefix("\\")


@lru_cache(maxsize=1000)
def is_date_format(section: str) -> bool:
    tokens = _TOKEN.findall(section)
    # A unit may stand unquoted after digits, as in "0.0 m".
    return any(map(_field, tokens)) and not {"0", "#", "?"} & {*tokens}


def _field(token: str) -> str:
    """Such as "h" for "HH" or "[h]". Empty for text."""
    lower = token.lower()
    return lower[1] if _ELAPSED.fullmatch(lower) else lower[0] * (lower[0] in "ymdhs")


@lru_cache(maxsize=1000)
def _halves(section: str) -> tuple[list[str], list[str]]:
    """The tokens of the date, and those of the time. Beside an hour or a second, m is minutes."""
    tokens: list[str] = _TOKEN.findall(section)
    places = [n for n, token in enumerate(tokens) if _field(token)]
    timed = [n for n in places if _field(tokens[n]) in "hs" or tokens[n][0] == "["]
    if not timed:
        return tokens, []
    first, last = places.index(timed[0]), places.index(timed[-1])
    if _field(tokens[timed[0]]) == "s" and first and _field(tokens[places[first - 1]]) == "m":
        first -= 1
    if _field(tokens[timed[-1]]) == "h" and "m" in [
        _field(tokens[n]) for n in places[last + 1 :][:1]
    ]:
        last += 1
    start = places[first] if first else 0
    end = places[last + 1] if last + 1 < len(places) else len(tokens)
    return tokens[:start] + tokens[end:], tokens[start:end]


def shown_serial(days: float, section: str, from_1904: bool) -> str:
    """Empty for a number that is no date."""
    day_tokens, time_tokens = _halves(section)
    if abs(days) > _LAST_DAY:
        return ""
    if not any(map(_field, day_tokens)):
        return "-" * (days < 0) + _time(abs(days) * _DAY, time_tokens)
    if days < 0:
        return ""
    if time_tokens and [token.lower() for token in day_tokens if _field(token)] == ["d"]:
        return f"{int(days)}{''.join(map(literal, day_tokens[1:]))}" + _time(
            days * _DAY, time_tokens
        )
    # Excel counts a 29 February 1900.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (days < 60))
    return shown_date(epoch + timedelta(milliseconds=round(days * _DAY * 1000)), section)


def shown_date(day: date, section: str) -> str:
    day_tokens, time_tokens = _halves(section)
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    seconds = (moment - datetime.combine(day, time())).total_seconds()
    return f"{_day(day, day_tokens)} {_time(seconds, time_tokens) if seconds else ''}".strip()


def _day(day: date, tokens: list[str]) -> str:
    """Months in digits come in ISO order, as Excel's order is that of each reader's country."""
    fields = {token.lower() for token in tokens if _field(token)}
    names = {"d": str(day.day), "dd": f"{day:%d}", "ddd": f"{day:%a}", "dddd": f"{day:%A}"}
    names |= {"mmm": f"{day:%b}", "mmmm": f"{day:%B}", "yy": f"{day:%Y}", "yyyy": f"{day:%Y}"}
    if "月" in "".join(tokens):
        names |= {"m": str(day.month), "mm": f"{day:%m}"}
    if not fields or not fields <= names.keys():
        return f"{day:%Y-%m}" if {*map(_field, fields)} == {"y", "m"} else f"{day:%Y-%m-%d}"
    return "".join(names.get(token.lower()) or literal(token) for token in tokens).strip()


def _time(seconds: float, tokens: list[str]) -> str:
    decimals = next((len(token) - 1 for token in tokens if token.startswith(".0")), 0)
    whole, _, fraction = f"{seconds:.{decimals}f}".partition(".")
    has_halves = any(token.lower() in _HALVES for token in tokens)
    text = ""
    for token in tokens:
        if (field := _field(token)) in _SECONDS:
            count = int(whole) // _SECONDS[field]
            if token[0] != "[":
                count %= 24 if field == "h" else 60
                count = (count % 12 or 12) if field == "h" and has_halves else count
            text += str(count).zfill(len(token.strip("[]")))
        elif token.lower() in _HALVES:
            text += token.upper().split("/")[int(whole) % _DAY >= _DAY // 2]
        else:
            text += f".{fraction}" if token.startswith(".0") else literal(token)
    return text.strip()
