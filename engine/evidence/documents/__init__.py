"""Turns a file's bytes into a `Document`, by the ending of its name."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from engine import source_code
from engine.errors import Unreadable
from engine.evidence.documents.document import Block, Document
from engine.evidence.documents.html import read_html
from engine.evidence.documents.pdf import read_pdf
from engine.evidence.documents.plain import read_code, read_markdown, read_text
from engine.evidence.documents.sheets import read_csv, read_workbook
from engine.evidence.documents.word import read_word

_READERS: dict[str, Callable[[bytes], Document]] = {
    ".pdf": read_pdf,
    ".docx": read_word,
    **dict.fromkeys((".xlsx", ".xlsm"), read_workbook),
    **dict.fromkeys((".csv", ".tsv"), read_csv),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    **dict.fromkeys((".md", ".markdown", ".mdx"), read_markdown),
    **dict.fromkeys((".txt", ".text", ".rst", ".adoc", ".tex", ".log"), read_text),
    **dict.fromkeys(source_code.ENDINGS, read_code),
}
_BARE_NAMES = {"readme", "changelog", "license", "makefile", "dockerfile", "notes"}
_OTHER_DOCUMENTS = {
    *(".doc", ".epub", ".mht", ".mhtml", ".ods", ".odt", ".pages"),
    *(".ppt", ".pptx", ".rtf", ".xls"),
}


def is_document(name: str) -> bool:
    """Whether a user would expect this file of a folder to be read, or be told why it was not."""
    return _reader(name) is not None or PurePath(name).suffix.lower() in _OTHER_DOCUMENTS


def read_document(name: str, data: bytes) -> Document:
    reader = _reader(name)
    if reader is None:
        raise Unreadable("its format is not supported; save it as PDF, DOCX, XLSX, HTML or text")
    if not data:
        raise Unreadable("it is empty")
    document = reader(data)
    if not document.text.strip():
        raise Unreadable("it holds no text")
    blocks = document.blocks or (Block(0, len(document.text)),)  # it has only headings
    return replace(document, title=document.title[:300] or PurePath(name).name, blocks=blocks)


def _reader(name: str) -> Callable[[bytes], Document] | None:
    path = PurePath(name.lower())
    return read_text if path.name in _BARE_NAMES else _READERS.get(path.suffix)
