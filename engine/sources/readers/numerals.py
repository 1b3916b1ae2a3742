"""How the items of a list are numbered in any format. The styles have Word's names."""

import re

from engine.sources.readers.symbol_fonts import in_unicode

_TICKS = set("☐☑☒✓✔✗✘")
_LARGEST_SPELLED = 9999
_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_CHINESE, _CHINESE_LEGAL = "零一二三四五六七八九十百千", "零壹贰叁肆伍陆柒捌玖拾佰仟"
_COUNTING = {
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), _CHINESE),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), _CHINESE),
    "chineseLegalSimplified": _CHINESE_LEGAL,
    "ideographLegalTraditional": "零壹貳參肆伍陸柒捌玖拾佰仟",
}
_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
_SERIES = {
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), _CIRCLED),
    "decimalEnclosedParen": [f"({n})" for n in range(1, 21)],
    "decimalEnclosedFullstop": [f"{n}." for n in range(1, 21)],
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "cardinalText": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve".split(),  # noqa: SIM905
    "ordinalText": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth".split(),  # noqa: SIM905
}
_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
}
_BY_FIRST = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_BY_FIRST |= {"01": "decimalZero", "1st": "ordinal", "①": "decimalEnclosedCircle"}
_BY_FIRST |= {"一": "chineseCounting", "壹": "chineseLegalSimplified", "甲": "ideographTraditional"}
CSS_STYLES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
CSS_STYLES |= {"lower-roman": "i", "upper-roman": "I", "loweralpha": "a", "upperalpha": "A"}
CSS_STYLES |= {"cjk-ideographic": "一", "simp-chinese-informal": "一", "decimal-leading-zero": "01"}


def tick(bullet: str, font: str) -> str:
    """Empty unless it is one of the bullets that say something."""
    sign = in_unicode(bullet, font)
    return sign if sign in _TICKS else ""


def in_css_style(count: int, style: str) -> str:
    """The style is named as in CSS, or by its first number."""
    first = CSS_STYLES.get(style, style)
    if first in ("a", "A") and count > 26:  # a browser goes on with aa and ab, unlike Word
        rounds, place = divmod(count - 1, 26)
        return in_css_style(rounds, first) + numbered_like(first, place + 1)
    return numbered_like(first, count)


def numbered_like(first: str, count: int) -> str:
    """HTML and OpenDocument name a style by its first number, such as "i"."""
    return numeral(count, _BY_FIRST.get(first, "decimal"))


def numeral(count: int, style: str) -> str:
    """In plain digits where the style is not known."""
    if style in ("none", "bullet"):
        return ""
    if not 0 < count <= _LARGEST_SPELLED:
        return str(count)
    if style in ("upperRoman", "lowerRoman"):
        return _roman(count) if style == "upperRoman" else _roman(count).lower()
    if style in _ALPHABETS:  # after z come aa and bb
        rounds, place = divmod(count - 1, len(_ALPHABETS[style]))
        return _ALPHABETS[style][place] * (rounds + 1)
    if style in _COUNTING:
        return _chinese(count, _COUNTING[style])
    if style in ("ideographDigital", "taiwaneseDigital"):
        return "".join(("〇" + _CHINESE[1:])[int(digit)] for digit in str(count))
    if style == "ordinal":
        last = 0 if count % 100 in (11, 12, 13) else count % 10
        return str(count) + {1: "st", 2: "nd", 3: "rd"}.get(last, "th")
    if count <= len(series := _SERIES.get(style, "")):
        return series[count - 1]
    return f"{count:02}" if style == "decimalZero" else str(count)


def _roman(count: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        times, count = divmod(count, worth)
        text += letters * times
    return text


def _chinese(count: int, signs: str) -> str:
    """11 is 十一, and 101 is 一百零一."""
    zero, units = signs[0], ["", *signs[10:]]
    places = reversed(list(zip(map(int, reversed(str(count))), units, strict=False)))
    text = "".join(signs[digit] + unit if digit else zero for digit, unit in places)
    return re.sub(f"{zero}+", zero, text).rstrip(zero).replace("一十", "十", 10 <= count < 20)
