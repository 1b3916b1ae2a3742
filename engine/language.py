"""The little that the engine needs to know about scripts and languages."""

import re

HAN = "\u3400-\u9fff\uf900-\ufaff"
UNSPACED = f"{HAN}\u3040-\u30ff\uac00-\ud7af"
"""Scripts that are searched by character pairs, since spaces do not mark their words."""

HAN_PER_WORD = 1.7

NAMES = {
    "en": "English",
    "ar": "Arabic",
    "de": "German",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "pt": "Portuguese",
    "ru": "Russian",
    "zh": "Chinese",
}

_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile("[\u3040-\u30ff]")
_LATIN_WORD = re.compile("[A-Za-z]+")


def is_chinese(text: str) -> bool:
    """True for Chinese with English names in it, false for English that quotes a Chinese name."""
    han = len(_HAN.findall(text))
    return han > 0 and han > len(_LATIN_WORD.findall(text)) and not _KANA.search(text)


def estimate_tokens(text: str) -> int:
    """Errs high: technical English runs to about 3.5 characters a token, Chinese to about one."""
    wide = len(text) - len(text.encode("ascii", "ignore"))
    return round((len(text) - wide) / 3.3 + wide * 1.3)


def count_words(text: str) -> int:
    return round(len(_HAN.sub(" ", text).split()) + len(_HAN.findall(text)) / HAN_PER_WORD)
