"""A quote for a format that has no tables."""

from engine.evidence.tables.rows import is_table
from engine.sources.ocr_marks import ocr_mark
from engine.values import Passage


def in_marks(quote: Passage) -> str:
    """A table's row comes after its headers, without which its figures say nothing."""
    return f"{quote.lead} " * is_table(quote) + f"“{quote.text}”{ocr_mark(quote)}"
