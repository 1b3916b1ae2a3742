"""Words as search and matching see them."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

from engine.language import UNSPACED, is_chinese

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_WORD = re.compile(r"[^\W_]+")
_THOUSANDS = re.compile(r"[,'](?<=\d.)(?=\d{3}(?!\d))")
_ASCII_GAPS = {code: " " for code in range(128) if not chr(code).isalnum()}

_ENGLISH_FILLER = """
a about also am an and any are as at be been being but by can could did do does for from had has
have how i if in into is it its me my no not of on or our s shall should so such t than that the
their them then there these they this those to us was we were what when where which while who whom
whose why will with would you your
"""
_CHINESE_FILLER = "什么 么是 是什 怎么 怎样 如何 哪些 有哪 为什 多少 是否 请问 一下"
STOP_WORDS = frozenset(_ENGLISH_FILLER.split() + _CHINESE_FILLER.split())


def searchable(text: str) -> str:
    """The text with Chinese as overlapping character pairs, which finds two-character words."""
    if text.isascii():
        return text
    # NFKC folds full-width letters and the ligatures that PDFs are full of.
    return _UNSPACED_RUN.sub(_pairs, unicodedata.normalize("NFKC", text))


def _pairs(run: re.Match[str]) -> str:
    characters = run[0]
    pairs = (characters[i : i + 2] for i in range(max(1, len(characters) - 1)))
    return f" {' '.join(pairs)} "


def words(text: str) -> list[str]:
    text = _THOUSANDS.sub("", searchable(text).lower())
    # The same words either way, but the pattern is slow enough to tell when a library is indexed.
    return text.translate(_ASCII_GAPS).split() if text.isascii() else _WORD.findall(text)


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the text has its words in a row, whatever their case and punctuation."""
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def keywords(text: str) -> list[str]:
    """The distinct words that carry meaning, in order."""
    return list(dict.fromkeys(word for word in words(text) if word not in STOP_WORDS))


def terms(text: str) -> frozenset[str]:
    return frozenset(ordered_terms(text))


def ordered_terms(text: str) -> list[str]:
    return list(dict.fromkeys(stem(word) for word in keywords(text)))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer keeps state between calls, so threads cannot share one.
    return str(Stemmer("english").stemWord(word))


def coverage(statement: str, text: str) -> float:
    """The share of the statement's terms that the text holds."""
    wanted = terms(statement)
    return len(wanted & terms(text)) / len(wanted) if wanted else 0.0


def shares_words(statement: str, text: str, least: float) -> bool:
    """Across languages, where words cannot be compared, it gives the benefit of the doubt."""
    return is_chinese(statement) != is_chinese(text) or coverage(statement, text) >= least
