"""Tells a page from what stands in its place, by the phrases in walls.toml."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from engine.errors import Unreadable
from engine.sources.document import Document

_WALLS = tomllib.loads(Path(__file__).with_name("walls.toml").read_text("utf-8"))["wall"]
_LONGEST = 2000  # characters
_TEASER, _LINE = 800, 80  # bytes, which say about as much in any script


def refuse_wall(document: Document, surroundings: str = "", is_paid: bool = False) -> None:
    """`surroundings` is the rest of the page's text, and `is_paid` what its metadata says."""
    if len(document.text) > _LONGEST:
        return
    paragraphs = document.text.split("\n\n")
    # A metered site marks whole articles as paid, and any page may advertise its subscription.
    is_teaser = sum(len(p.encode()) for p in paragraphs if len(p.encode()) > _LINE) < _TEASER
    if is_paid and is_teaser:
        raise Unreadable(_WALLS[0]["cause"])
    for wall in _WALLS:
        notices = sum(len(p) for p in paragraphs if _says(wall["mostly"], p))
        if (
            2 * notices > sum(map(len, paragraphs))
            or _says(wall.get("anywhere", ()), f"{document.text} {surroundings * is_teaser}")
            or _says(wall.get("titles", ()), document.title)
        ):
            raise Unreadable(wall["cause"])


def _says(patterns: Sequence[str], text: str) -> bool:
    return any(re.search(pattern, text.replace("’", "'"), re.IGNORECASE) for pattern in patterns)
