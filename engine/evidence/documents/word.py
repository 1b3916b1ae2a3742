"""Word files."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as InflateError

import docx
from docx.document import Document as WordDocument
from docx.text.paragraph import Paragraph as WordParagraph
from docx.text.run import Run
from lxml.etree import XMLSyntaxError

from engine.errors import Unreadable
from engine.evidence.documents.document import Document, Paragraph, from_paragraphs, tidy
from engine.evidence.sentences import one_line

# Word wraps a password-protected file in its old container format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED_BYTES = 500_000_000
# python-docx's own iterators skip content controls, nested tables and tracked insertions.
_BLOCKS = ".//w:p[not(ancestor::w:tr or ancestor::w:p)] | .//w:tr[not(ancestor::w:tr)]"
_CELLS = ".//w:tc[not(ancestor::w:tc)]"
_RUNS = (
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
)


def read_word(data: bytes) -> Document:
    word = open_word(data)
    about = word.core_properties
    return replace(
        from_paragraphs(one_line(about.title or ""), word_paragraphs(word)),
        author=about.author or "",
        published=about.modified.date() if about.modified else None,
    )


def open_word(data: bytes) -> WordDocument:
    if data.startswith(_OLD_CONTAINER):
        raise Unreadable("it is encrypted or an old .doc; save it as .docx without a password")
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > _MAX_UNPACKED_BYTES:
            raise Unreadable("it unpacks to over 500 MB")
        return docx.Document(BytesIO(data))
    except (BadZipFile, InflateError, KeyError, ValueError, XMLSyntaxError) as error:
        raise Unreadable("it is corrupt, or not a Word file") from error


def word_paragraphs(word: WordDocument) -> Iterator[Paragraph]:
    for block in word.element.body.xpath(_BLOCKS):
        if block.tag.endswith("}tr"):
            cells = (
                " ".join(_text(p, word) for p in c.xpath(".//w:p")) for c in block.xpath(_CELLS)
            )
            yield Paragraph(one_line(" | ".join(cells)).strip(" |"), in_list=True)
        else:
            style = WordParagraph(block, word).style
            name = (style.name if style else "") or ""
            is_heading = name.startswith(("Heading", "Title"))
            yield Paragraph(_text(block, word), is_heading, in_list=name.startswith("List"))


def _text(paragraph: Any, word: WordDocument) -> str:
    """As it reads with tracked changes accepted."""
    runs = (Run(element, word) for element in paragraph.xpath(_RUNS))
    pieces = (
        "^" * bool(run.font.superscript and run.text.lstrip("-−").isdigit()) + run.text
        for run in runs
        if not run.font.strike
    )
    return one_line(tidy("".join(pieces)))
