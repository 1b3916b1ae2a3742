"""Word files."""

from collections.abc import Iterator
from io import BytesIO
from zipfile import BadZipFile, ZipFile
from zlib import error as InflateError

import docx
from docx.document import Document as WordDocument
from docx.table import Table
from docx.text.paragraph import Paragraph as WordParagraph
from docx.text.run import Run
from lxml.etree import XMLSyntaxError

from engine.errors import Unreadable
from engine.evidence.documents.document import Document, Paragraph, from_paragraphs, tidy
from engine.evidence.sentences import one_line

# Word wraps a password-protected file in its old container format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED_BYTES = 500_000_000


def read_word(data: bytes) -> Document:
    if data.startswith(_OLD_CONTAINER):
        raise Unreadable("it is encrypted or an old .doc; save it as .docx without a password")
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > _MAX_UNPACKED_BYTES:
            raise Unreadable("it unpacks to over 500 MB")
        word = docx.Document(BytesIO(data))
    except (BadZipFile, InflateError, KeyError, ValueError, XMLSyntaxError) as error:
        raise Unreadable("it is corrupt, or not a Word file") from error
    return from_paragraphs(one_line(word.core_properties.title or ""), _paragraphs(word))


def _paragraphs(word: WordDocument) -> Iterator[Paragraph]:
    for item in word.iter_inner_content():
        if isinstance(item, Table):
            for row in item.rows:
                cells = (" ".join(map(_text, cell.paragraphs)) for cell in row.cells)
                yield Paragraph(" | ".join(cells).strip(" |"), in_list=True)
        else:
            style = (item.style.name if item.style else "") or ""
            is_heading = style.startswith(("Heading", "Title"))
            yield Paragraph(_text(item), is_heading, in_list=style.startswith("List"))


def _text(paragraph: WordParagraph) -> str:
    """As it reads with tracked changes accepted; `paragraph.text` would omit insertions."""
    elements = paragraph._p.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]")
    runs = (Run(element, paragraph) for element in elements)
    return one_line(tidy("".join(run.text for run in runs if not run.font.strike)))
