"""A file's bytes as text."""

import json
import unicodedata
from collections.abc import Sequence
from io import BytesIO, TextIOWrapper

from engine.errors import Unreadable
from engine.text.characters import tidy

# The code pages left out accept any bytes, and would claim Chinese UTF-8 for one stray byte.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "gb18030", "big5", "cp932", "cp949"),
)
# A lone £ says next to nothing of its code page, and Western ones are the most common by far.
_PRIOR = 0.01


def decode(data: bytes, encodings: Sequence[str] | None = _ENCODINGS) -> str:
    import chardet  # slow to import, and every command imports this module

    guesses = chardet.detect_all(
        data.replace(b"\x1b", b""),  # colour codes would make a log look binary
        max_bytes=len(data) or 1,
        ignore_threshold=True,
        include_encodings=encodings,
        no_match_encoding="utf-8",
        prefer_superset=True,
        compat_names=False,
    )
    best = max(guesses, key=lambda one: one["confidence"] + _PRIOR * (one["encoding"] == "cp1252"))
    encoding = best["encoding"]
    if encoding is None:
        raise Unreadable("it is not text, and may be corrupt or have the wrong ending")
    return tidy(data.decode(encoding, "replace"))


def decode_html(data: bytes) -> str:
    """Whatever charset it declares counts, unless the file has since been saved in another."""
    from w3lib.encoding import html_body_declared_encoding

    is_legacy = html_body_declared_encoding(data) not in (None, "utf-8")
    return decode(data, None if is_legacy else _ENCODINGS)


def decode_json(data: bytes) -> str:
    """JSON is Unicode by definition, so nothing is guessed."""
    try:
        text = TextIOWrapper(BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"line {line} is not UTF-8 text; save the file as UTF-8") from error
    # Files that were joined each bring their byte order mark.
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))
