"""Turns a file's bytes into a `Document`, by the ending of its name."""

from dataclasses import replace
from pathlib import PurePath
from pkgutil import resolve_name

from engine import source_code
from engine.errors import Unreadable
from engine.sources.document import Block, Document

PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".avif")

# By name, so that a command loads only the libraries that its files need.
_READERS = {
    ".pdf": "pdf:read_pdf",
    **dict.fromkeys((".docx", ".docm"), "word:read_word"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "sheets:read_workbook"),
    **dict.fromkeys((".csv", ".tsv"), "sheets:read_csv"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html:read_html"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown:read_markdown"),
    **dict.fromkeys((".txt", ".text", ".log"), "plain:read_text"),
    ".rst": "restructured_text:read_restructured_text",
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc:read_asciidoc"),
    ".tex": "latex:read_latex",
    ".epub": "epub:read_epub",
    ".eml": "mail:read_mail",
    **dict.fromkeys((".mht", ".mhtml"), "mail:read_web_archive"),
    ".ipynb": "notebook:read_notebook",
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), "slides:read_slides"),
    **dict.fromkeys((".odt", ".odp"), "odf:read_open_document"),
    **dict.fromkeys(PICTURES, "pictures:read_picture"),
    **dict.fromkeys(source_code.ENDINGS, "plain:read_code"),
}
_BARE_NAMES = {"readme", "changelog", "license", "makefile", "dockerfile", "notes"}
_OTHER_DOCUMENTS = {
    *(".doc", ".pages", ".rtf", ".wps", ".djvu", ".mobi", ".xps", ".heic", ".heif"),
    *(".et", ".numbers", ".xlsb", ".ppt", ".msg", ".webarchive", ".srt", ".vtt"),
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
    document: Document = resolve_name(f"{__name__}.{reader}")(data)
    if not document.text.strip():
        raise Unreadable("it holds no text")
    blocks = document.blocks or (Block(0, len(document.text)),)  # it has only headings
    title = document.title[:300] or PurePath(name).name
    return replace(document, title=title, blocks=blocks).without_secrets()


def _reader(name: str) -> str | None:
    path = PurePath(name.lower())
    return "plain:read_text" if path.name in _BARE_NAMES else _READERS.get(path.suffix)
