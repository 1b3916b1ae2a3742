"""Whether a quote was recognised in a picture, where a letter or a digit may have been misread."""

from collections.abc import Sequence

from engine.sources.passages import page_at
from engine.values import Passage


def is_by_ocr(page_starts: Sequence[int], ocr_pages: Sequence[int], start: int, end: int) -> bool:
    """A document without pages counts as one page."""
    if not ocr_pages:
        return False
    first, last = (page_at(page_starts, offset) or 1 for offset in (start, end - 1))
    return any(first <= page <= last for page in ocr_pages)


def ocr_mark(quote: Passage) -> str:
    """To follow a quote in an export."""
    return " (read by OCR)" * quote.by_ocr
