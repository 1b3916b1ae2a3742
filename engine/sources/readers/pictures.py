"""Pictures of text. Their libraries come with the `ocr` extra, so they are imported late."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path

from engine.errors import Unreadable
from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.readers import ocr


def read_picture(data: bytes) -> Document:
    if not ocr.is_installed():
        raise Unreadable(f"it is a picture, and may be scanned text; {ocr.MISSING}")
    from engine.sources.readers.picture_files import pages_of

    pages = dict(enumerate(map(ocr.recognised, pages_of(data)), 1))
    paragraphs = (one._replace(page=number) for number, page in pages.items() for one in page)
    empty = ", ".join(str(number) for number, page in pages.items() if not page)
    return replace(
        from_paragraphs("", paragraphs),
        ocr_pages=tuple(number for number, page in pages.items() if page),
        notices=(f"OCR found no text on page {empty}",) if empty else (),
    )


def may_be_page(path: Path, fewest_pixels: int) -> bool:
    """A quick look, which needs the `ocr` extra. What cannot be opened is left to the reader."""
    from engine.sources.readers.picture_files import previews_of
    from engine.sources.readers.picture_texture import looks_like_text

    try:
        return not path.is_file() or any(map(looks_like_text, previews_of(path, fewest_pixels)))
    except Unreadable:
        return True


def text_in_picture(data: bytes) -> list[Paragraph]:
    """Of one inside a document, under whose headings it stands. Raises `Unreadable`."""
    if not ocr.is_installed():
        raise Unreadable(ocr.MISSING)
    from engine.sources.readers.picture_files import pages_of, previews_of
    from engine.sources.readers.picture_texture import looks_like_text

    if not any(map(looks_like_text, previews_of(BytesIO(data)))):
        return []
    return [one._replace(level=0) for page in pages_of(data) for one in ocr.recognised(page)]
