"""What a table's caption, headers and labels note about its figures: scale, currency and unit."""

import re
from functools import lru_cache

from engine.text import units
from engine.text.currencies import CURRENCIES

FOOTNOTE_MARK = r"[*†‡]|[¹²³⁴-⁹]|\[\w\]|\((?:[a-z1-9]|(?i:note) \d+)\)|(?<!\b10)\^\d+"
_SCALES = {
    " trillion": r"\btrillions?\b|万亿",
    " billion": r"\bbillions?\b|(?<=[$€£¥]) ?bn?\b|\bbn\b|十亿",
    " million": r"\bmillions?\b|(?:(?<=[$€£¥])|(?<=USD|EUR|GBP|RMB|CHF)) ?mm?\b|\bmn\b|百万",
    " thousand": r"\bthousands?\b|(?<![\d,])['’]?000s?\b|(?<=[$€£¥]) ?k\b|千[美港欧日]?元",
    "亿": "亿",
    "万": r"万(?=[美港欧日]?[元人吨股辆台户件个]|[)）]|$)",
}
# A code may run on into its scale, as in USDm, but "Audited" names no currency.
_CURRENCIES = {
    one.prefix: rf"\b(?:{'|'.join(one.codes)})(?:k|m[mn]?|bn?)?(?![a-z])|{one.in_notes}"
    for one in CURRENCIES
}
_PERCENT = {"%": r"[%％]|\bper ?cent(?:ages?)?\b|百分比"}
# An amount in a caption, as in "a 5 million loan", says nothing about the cells.
_AMOUNT = re.compile(r"[$€£¥]?(?<![\d,])(?!(?:19|20)\d\d\b)[1-9][\d,.]*(?: ?(?:\w+illion|[%万亿]))")
_BRACKETED = re.compile(r" ?[(（]([^()（）]*)[)）]")
_SYMBOL = re.compile(r"(?:[a-z]{1,3}|[a-z]?[A-Z][A-Za-z]?[a-z]?|°[CF])[²³]?(?:/\w+)?")


def scale_in(*notes: str) -> str:
    return _named(_SCALES, *notes)


def currency_in(*notes: str) -> str:
    """As it stands before a figure."""
    return _named(_CURRENCIES, *notes)


def bare(name: str) -> str:
    """The name of a row or a column without its note on units."""

    def is_unit(note: str) -> bool:
        return bool(_named(_SCALES | _CURRENCIES, note) or unit_in(f"({note})"))

    return _BRACKETED.sub(lambda found: "" if is_unit(found[1]) else found[0], name).rstrip(":：")


def has_plain_currency(name: str) -> bool:
    return any(note in ("$", "€", "£", "元") for note in _BRACKETED.findall(name))


@lru_cache(maxsize=1000)
def unit_in(note: str) -> str:
    """As in "Weight (kg)", "Time in seconds" and "Share, %"."""
    if _named(_CURRENCIES, note):
        return ""
    if _named(_PERCENT, note):
        return "%"
    bracketed = [words.rpartition(" ")[2] for words in _BRACKETED.findall(note)]
    symbols = (one for one in bracketed if _SYMBOL.fullmatch(one) and not _named(_SCALES, one))
    spelled = [*bracketed, *re.findall(r"(?:\bin |, |单位[:：] ?)([^\s.,;)）]+)", note)]
    return next(filter(units.is_unit, spelled), "") or next(filter(_is_symbol, symbols), "")


def _is_symbol(word: str) -> bool:
    """Not a footnote's letter, nor a remark such as "(net)" or "(UK)"."""
    remarks = r"[a-fn]|all|avg|est|low|max|net|new|old|[A-Z][a-z]{2}|U[KS]|EU"
    return not re.fullmatch(remarks, word)


def _named(patterns: dict[str, str], *notes: str) -> str:
    """The first that is named, by the first note that names any."""
    return next(filter(None, (_first(tuple(patterns.items()), note) for note in notes)), "")


@lru_cache(maxsize=1000)
def _first(patterns: tuple[tuple[str, str], ...], note: str) -> str:
    note = _AMOUNT.sub("", note)
    found = {name: cue.start() for name, one in patterns if (cue := re.search(one, note, re.I))}
    return min(found, key=found.__getitem__, default="")
