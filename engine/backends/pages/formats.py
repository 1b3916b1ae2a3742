"""Turns a reply into a document, by its content type. This runs in a parser process."""

from collections.abc import Callable
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from w3lib.encoding import html_to_unicode

from engine.errors import Unreadable
from engine.sources.document import Document
from engine.sources.readers.article import read_article
from engine.sources.readers.epub import read_epub
from engine.sources.readers.markdown import markdown_document
from engine.sources.readers.odf import read_open_document
from engine.sources.readers.office import OLD_CONTAINER
from engine.sources.readers.pdf import read_pdf
from engine.sources.readers.plain import text_document
from engine.sources.readers.sheets import csv_document, read_workbook
from engine.sources.readers.slides import read_slides
from engine.sources.readers.word import read_word
from engine.text.characters import tidy

_MOST_BY_OCR = 2  # pages; each takes seconds, and a parser that runs out of time gives nothing
_TEXT_READERS = {
    "text/plain": text_document,
    "text/markdown": markdown_document,
    **dict.fromkeys(("text/csv", "application/csv", "text/tab-separated-values"), csv_document),
}
_ARCHIVE_READERS: dict[str, Callable[[bytes], Document]] = {
    "word": read_word,
    "xl": read_workbook,
    "ppt": read_slides,
    "META-INF/container.xml": read_epub,
    "content.xml": read_open_document,
}


def read_reply(content_type: str, body: bytes) -> Document:
    if not body:
        raise Unreadable("it is empty")
    kind = content_type.partition(";")[0].strip().lower()
    if kind == "application/pdf" or body.startswith(b"%PDF-"):
        return read_pdf(body, _MOST_BY_OCR)
    if body.startswith(b"PK\x03\x04"):
        return _archive_reader(body)(body)
    if "wordprocessingml" in kind:
        return read_word(body)
    if "presentationml" in kind:
        return read_slides(body)
    if "spreadsheetml" in kind or body.startswith(OLD_CONTAINER):
        return read_workbook(body)
    if kind.endswith(("+zip", ".12")) or "opendocument" in kind:
        raise Unreadable("it is corrupt")
    if kind.endswith("/octet-stream"):
        raise Unreadable("it is a download of unknown type")
    text = tidy(html_to_unicode(content_type, body)[1])
    if kind == "application/vnd.ms-excel" and not text.lstrip().startswith("<"):
        return csv_document(text)  # as Windows servers call it
    return _TEXT_READERS.get(kind, read_article)(text)


def _archive_reader(body: bytes) -> Callable[[bytes], Document]:
    """By what it holds, since servers often call any of them a download."""
    try:
        names = ZipFile(BytesIO(body)).namelist()
    except BadZipFile as error:
        raise Unreadable("it is corrupt") from error
    # OpenDocument puts its type, unpacked, at the start.
    if b"opendocument.spreadsheet" in body[:100]:
        return read_workbook
    for start, reader in _ARCHIVE_READERS.items():
        if any(name == start or name.startswith(f"{start}/") for name in names):
            return reader
    raise Unreadable("it is an archive, and no document")
