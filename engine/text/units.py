"""What a figure counts, so that 40 MB does not pass for 40 GB, nor 12 points for 12%."""

import re
import unicodedata
from decimal import Decimal

from engine.text import numbers
from engine.text.currencies import CURRENCIES
from engine.text.numerals import in_digits

# Each row is one unit, in its spellings. Case matters: Mb is not MB.
_SPELLINGS = r"""
percentage points?|个百分点|pp
basis points?|bps|个?基点
%|percent|per cent
milliseconds?|ms|毫秒
microseconds?|[µμu]s|微秒
nanoseconds?|ns|纳秒
seconds?|secs?|秒
minutes?|mins?|分钟
hours?|hrs?|个?小时
days?|天
weeks?|周|个?星期
months?|个月
years?|yrs?|年
bits?|比特
bytes?|字节
[Kk]i?B|kb|[Kk]ilobytes?|kibibytes?
Mi?B|mb|[Mm]egabytes?|mebibytes?
Gi?B|gb|[Gg]igabytes?|gibibytes?
Ti?B|tb|[Tt]erabytes?
Mbps|Mbit|Mb
Gbps|Gbit|Gb
mm|millimet(?:er|re)s?|毫米
cm|centimet(?:er|re)s?|厘米
km²|km2|square kilomet(?:er|re)s?|sq km|平方(?:公里|千米)
km|kilomet(?:er|re)s?|公里|千米
met(?:er|re)s?|米
miles?|mi|英里
feet|foot|ft|英尺
inch(?:es)?|英寸
[µμ]g|mcg|micrograms?|微克
mg|milligrams?|毫克
kg|kilo(?:gram)?s?|公斤|千克
grams?|g|克
lbs?|磅
pounds?
ton(?:ne)?s?|吨
m[lL]|millilit(?:er|re)s?|毫升
lit(?:er|re)s?|L|升
°C|degrees Celsius|摄氏度
°F|degrees Fahrenheit|华氏度
kWh|千瓦时
kW|kilowatts?|千瓦
MW|megawatts?|兆瓦
GW|gigawatts?|吉瓦
MHz
GHz
crores?
lakhs?
"""
_UNITS = _SPELLINGS.strip().splitlines()
_UNITS += ["|".join([*map(re.escape, one.sign), *one.codes, one.words]) for one in CURRENCIES]
_ANY = "|".join(f"({spellings})" for spellings in _UNITS)
_AFTER = re.compile(rf"[ -]?(?:{_ANY})(?![A-Za-z])")
_SIGN = re.compile(_ANY)
_PER = re.compile(rf"(?: [a-z]+){{0,2}}(?: (?:an?|each|every|per) |/)(?:{_ANY})(?![A-Za-z])")
# How many of the second make one of the first, for values that are equal in other units.
_EQUAL = {("week", "day"): 7, ("day", "hour"): 24, ("year", "month"): 12}
_EQUAL |= {("hour", "minute"): 60, ("minute", "second"): 60, ("second", "ms"): 1000}
_EQUAL |= {("km", "meter"): 1000, ("kg", "gram"): 1000, ("gram", "mg"): 1000}

Unit = tuple[int | None, int | None]
"""The rows of the unit, and of what it is per."""


def changed_unit(statement: str, evidence: str) -> str:
    """A figure that the evidence gives only in other units. Empty if there is none."""
    given = quantities(evidence)
    for figure, unit in quantities(statement):
        others = [other for number, other in given if number == figure]
        if others and all(differ(unit, other) for other in others):
            return figure
    return ""


def converted(statement: str, evidence: str) -> set[str]:
    """The statement's figures that the evidence has in another unit, as 2 weeks for 14 days."""
    factors = {(_row(a), _row(b)): Decimal(factor) for (a, b), factor in _EQUAL.items()}
    ours, theirs = (
        [(figure, unit[0]) for figure, unit in quantities(text) if figure.count(".") < 2]
        for text in (statement, evidence)
    )
    return {
        figure
        for figure, unit in ours
        for other, its in theirs
        if ((unit, its) in factors and Decimal(figure) * factors[unit, its] == Decimal(other))
        or ((its, unit) in factors and Decimal(other) * factors[its, unit] == Decimal(figure))
    }


def quantities(text: str) -> list[tuple[str, Unit]]:
    text = in_digits(unicodedata.normalize("NFKC", text), surely=True)
    found = []
    for figure, number in numbers.with_places(text):
        after = _AFTER.match(text, number.end())
        unit = _SIGN.match(number["money"]) if number["money"] else after
        per = _PER.match(text, after.end() if after else number.end())
        found.append((figure, (unit.lastindex if unit else None, per.lastindex if per else None)))
    return found


def is_unit(word: str) -> bool:
    return _row(word) is not None


def differ(one: Unit, other: Unit) -> bool:
    alike = [{_row("pounds"), _row(meaning)} for meaning in ("£", "lb")]
    return any(a and b and a != b and {a, b} not in alike for a, b in zip(one, other, strict=True))


def _row(name: str) -> int | None:
    found = _AFTER.fullmatch(name)
    return found.lastindex if found else None
