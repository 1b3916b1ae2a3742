"""Reads a service's JSON, in which any field may be missing or of another type."""

from datetime import UTC, date, datetime
from typing import Any

from engine.errors import Unreadable
from engine.sources.readers.dates import loose_date
from engine.sources.readers.html import html_paragraphs
from engine.sources.readers.html_tree import parse_html
from engine.text.characters import tidy
from engine.text.sentences import one_line

_LAST_TIMESTAMP = 2**33


def dig(data: Any, *path: str | int) -> Any:
    for step in path:
        try:
            data = None if isinstance(data, str) else data[step]
        except (LookupError, TypeError):
            return None
    return data


def items(data: Any, *path: str | int) -> list[Any]:
    found = dig(data, *path)
    return found if isinstance(found, list) else []


def text(data: Any, *path: str | int) -> str:
    found = dig(data, *path)
    return tidy(str(found)).strip() if isinstance(found, str | int) else ""


def line(data: Any, *path: str | int) -> str:
    return one_line(text(data, *path))


def from_html(data: Any, *path: str | int) -> str:
    """With an empty line between paragraphs."""
    try:
        root = parse_html(f"<div>{text(data, *path)}</div>")
    except Unreadable:
        return ""
    return "\n\n".join(paragraph.text for paragraph in html_paragraphs(root))


def day(data: Any, *path: str | int) -> str | None:
    return loose_date(text(data, *path))


def day_of_timestamp(data: Any, *path: str | int) -> str | None:
    seconds = dig(data, *path)
    is_sane = isinstance(seconds, int) and 0 < seconds < _LAST_TIMESTAMP
    return datetime.fromtimestamp(seconds, UTC).date().isoformat() if is_sane else None


def timestamps(span: tuple[date, date]) -> tuple[int, int]:
    """The first and the last second of a span of days."""
    first, last = ((one - date(1970, 1, 1)).days * 86_400 for one in span)
    return max(first, 0), max(last + 86_399, 0)
