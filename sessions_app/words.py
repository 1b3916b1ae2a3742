"""Stored statuses, verdicts and the like, in the reader's language."""

import tomllib
from pathlib import Path

from django.utils.translation import get_language

_WORDS = tomllib.loads((Path(__file__).parent / "locale/words.toml").read_text("utf-8"))


def word(value: object) -> str:
    name = str(value)
    return str(_WORDS.get(get_language() or "en", {}).get(name) or name.replace("_", " "))
