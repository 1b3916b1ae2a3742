"""A file's bytes as text."""

import json
import unicodedata
from io import BytesIO, TextIOWrapper

from engine.errors import Unreadable
from engine.text.characters import tidy

# The code pages left out accept any bytes, and would claim Chinese UTF-8 for one stray byte.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "gb18030", "big5", "cp932", "cp949"),
)


def decode(data: bytes) -> str:
    import chardet  # slow to import, and every command imports this module

    encoding = chardet.detect(
        data.replace(b"\x1b", b""),  # colour codes would make a log look binary
        max_bytes=len(data) or 1,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise Unreadable("it is not text, and may be corrupt or have the wrong ending")
    return tidy(data.decode(encoding, "replace"))


def decode_json(data: bytes) -> str:
    """JSON is Unicode by definition, so nothing is guessed."""
    try:
        text = TextIOWrapper(BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"line {line} is not UTF-8 text; save the file as UTF-8") from error
    # Files that were joined each bring their byte order mark.
    return unicodedata.normalize("NFC", text.replace("\ufeff", ""))
