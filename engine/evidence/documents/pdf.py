"""PDF files. PDFium is not thread-safe, so only one thread of a process may read them."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from itertools import accumulate

import pypdfium2

from engine.errors import Unreadable
from engine.evidence.documents.document import Block, Document, date_in, tidy
from engine.evidence.sentences import one_line

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# PDFium puts one of these where it has joined a word that was hyphenated across lines.
_JOINED_HYPHEN = re.compile("[\x02\ufffe]")
_NUMBER = re.compile(r"\d+")


def _page_text(page: pypdfium2.PdfPage) -> str:
    return str(page.get_textpage().get_text_bounded())


def read_pdf(data: bytes, page_text: Callable[[pypdfium2.PdfPage], str] = _page_text) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            title, author, made = map(pdf.get_metadata_value, ("Title", "Author", "CreationDate"))
            pages = [page_text(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("it is encrypted; save a copy without the password") from error
        raise Unreadable("it is corrupt, or not a PDF") from error
    if not any(page.strip() for page in pages):
        raise Unreadable("it is scanned and has no text layer; run OCR on it first")
    pages = _without_running_lines([tidy(_JOINED_HYPHEN.sub("", page)).strip() for page in pages])
    # One block for all pages, so that a sentence may run across a page break.
    text = "\n".join(pages)
    page_starts = accumulate((len(page) + 1 for page in pages[:-1]), initial=0)
    blocks = (Block(0, len(text)),)
    return Document(
        one_line(title), text, blocks, tuple(page_starts), author=author, published=date_in(made)
    )


def _without_running_lines(pages: list[str]) -> list[str]:
    """Drops headers, footers and page numbers, which would land in the middle of sentences."""
    lines = [page.split("\n") for page in pages]
    for edge in (0, -1):
        shapes = [_shape(page[edge], number) for number, page in enumerate(lines, 1)]
        counts = Counter(shapes)
        for page, shape in zip(lines, shapes, strict=True):
            if len(page) > 1 and counts[shape] >= 2 and counts[shape] > len(pages) / 2:
                del page[edge]
    return ["\n".join(page) for page in lines]


def _shape(line: str, page: int) -> str:
    """The line without its page number. Other figures stay: a table's rows are not footers."""
    return _NUMBER.sub(lambda found: "#" if found[0] == str(page) else found[0], line, count=1)
