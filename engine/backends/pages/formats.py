"""Turns a reply into a document, by its content type. This runs in a parser process."""

from w3lib.encoding import html_to_unicode

from engine.errors import Unreadable
from engine.sources.document import Document
from engine.sources.readers.article import read_article
from engine.sources.readers.markdown import markdown_document
from engine.sources.readers.pdf import read_pdf
from engine.sources.readers.plain import text_document
from engine.sources.readers.sheets import csv_document, read_workbook
from engine.sources.readers.word import read_word
from engine.text.characters import tidy

_MOST_BY_OCR = 2  # pages; each takes seconds, and a parser that runs out of time gives nothing
_TEXT_READERS = {
    "text/plain": text_document,
    "text/markdown": markdown_document,
    **dict.fromkeys(("text/csv", "application/csv", "text/tab-separated-values"), csv_document),
}


def read_reply(content_type: str, body: bytes) -> Document:
    if not body:
        raise Unreadable("it is empty")
    kind = content_type.partition(";")[0].strip().lower()
    if kind == "application/pdf" or body.startswith(b"%PDF-"):
        return read_pdf(body, _MOST_BY_OCR)
    is_archive = body.startswith(b"PK\x03\x04")
    if "spreadsheetml" in kind or (is_archive and b"xl/workbook.xml" in body):
        return read_workbook(body)
    if "wordprocessingml" in kind or is_archive:
        return read_word(body)
    if kind.endswith("/octet-stream"):
        raise Unreadable("it is a download of unknown type")
    text = tidy(html_to_unicode(content_type, body)[1])
    return _TEXT_READERS.get(kind, read_article)(text)
