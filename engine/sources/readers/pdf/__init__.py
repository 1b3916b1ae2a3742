"""PDF files. A page holds only placed letters, so all structure is worked out from their places."""

import math
import re
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby

import pypdfium2

from engine.errors import Unreadable
from engine.sources.document import Document
from engine.sources.readers import ocr
from engine.sources.readers.dates import date_in
from engine.sources.readers.pdf.continuations import groups_of
from engine.sources.readers.pdf.footnotes import place_footnotes
from engine.sources.readers.pdf.headings import set_levels
from engine.sources.readers.pdf.layout import body_size, columns_in, joiner_for
from engine.sources.readers.pdf.navigation import mark_navigation
from engine.sources.readers.pdf.outline import Bookmark, bookmarks, mark_bookmarked
from engine.sources.readers.pdf.pages import PARTLY_GARBLED, PARTLY_SCANNED, Page, read_page
from engine.sources.readers.pdf.sheets import MarkLink
from engine.sources.readers.pdf.tables import lift_tables
from engine.sources.readers.pdf.values import PENDING_NOTE, Group
from engine.sources.readers.pdf.writing import document_of
from engine.sources.tables.captions import PAGE_MARK
from engine.text.characters import tidy
from engine.text.sentences import one_line

# PDFium is not thread-safe, and a server reads the reports that are to be audited in its threads.
_PDFIUM = threading.Lock()
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_NO_TITLE = re.compile(
    r"\W*(?:untitled(?: document)?|anonymous|unspecified|about:blank)?\W*", re.IGNORECASE
)
_LONGEST_TITLE = 80  # characters
_LONGEST_STAMP = 60


def read_pdf(data: bytes, most_by_ocr: float = math.inf) -> Document:
    with _opened(data) as pdf:
        title, author, made = map(pdf.get_metadata_value, ("Title", "Author", "CreationDate"))
        pages, outline = list(_pages(pdf, None, most_by_ocr)), list(bookmarks(pdf))
        attached = [pdf.get_attachment(n).get_name() for n in range(pdf.count_attachments())]
    document, groups = _document(pages, outline)
    notices = [
        *_notices(pages),
        *(f"its attachment {one_line(tidy(n))} is not read" for n in attached),
    ]
    if any(page.fault for page in pages) and _is_only_stamped(pages, document):
        raise Unreadable(notices[0])
    if not document.text and any(page.has_letters for page in pages):
        raise Unreadable("all of its text is hidden or struck out")
    return replace(
        document,
        title=_title(one_line(title), groups),
        author=author,
        published=date_in(made),
        notices=tuple(notices),
        ocr_pages=tuple(page.number for page in pages if page.is_by_ocr),
    )


def read_lines(data: bytes, mark_link: MarkLink) -> list[str]:
    """In reading order, with each link's target after its words, and footnotes left as they are."""
    with _opened(data) as pdf:
        pages = list(_pages(pdf, mark_link))
    lines: list[str] = []
    for column in columns_in(pages, body_size(pages), joiner_for(pages)):
        lines += [paragraph.text for paragraph in column.recognised]
        for line in column.lines:
            lines += [" ".join(row.texts) for row in line.table.rows] if line.table else [line.text]
    return lines


@contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            pdf.init_forms()
            yield pdf
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("it is encrypted; save a copy without the password") from error
        raise Unreadable("it is corrupt, or not a PDF") from error


def _pages(
    pdf: pypdfium2.PdfDocument, mark_link: MarkLink | None, most_by_ocr: float = math.inf
) -> Iterator[Page]:
    for number, page in enumerate(pdf, 1):
        with closing(page):
            read = read_page(page, number, mark_link, most_by_ocr > 0 and ocr.is_installed())
        most_by_ocr -= bool(read.recognised or read.pictures)
        yield read


def _document(pages: Sequence[Page], outline: Sequence[Bookmark]) -> tuple[Document, list[Group]]:
    body, joiner = body_size(pages), joiner_for(pages)
    columns = columns_in(pages, body, joiner)
    mark_navigation(columns, len(pages))
    mark_bookmarked(columns, outline)
    lift_tables(columns, joiner)
    groups = groups_of(place_footnotes(columns, body, joiner), body)
    set_levels(groups, body)
    return document_of(groups, joiner), groups


def _is_only_stamped(pages: Sequence[Page], document: Document) -> bool:
    """A scanner may stamp its name or a number on each picture of a page."""
    sound = (page for page in pages if page.fault in ("", PARTLY_SCANNED))
    is_read = any(page.recognised for page in pages) or any(one.sheets[0].words for one in sound)
    return not is_read and len(document.text) <= _LONGEST_STAMP


def _notices(pages: Sequence[Page]) -> Iterator[str]:
    faults: dict[tuple[str, str], list[int]] = defaultdict(list)
    for page in (page for page in pages if page.fault):
        faults[page.fault, _remedy(page)].append(page.number)
    for (fault, remedy), numbers in faults.items():
        named = f"pages {_ranges(numbers)} are" if len(numbers) > 1 else f"page {numbers[0]} is"
        yield f"{named} {fault}" if fault == PARTLY_GARBLED else f"{named} {fault}; {remedy}"


def _remedy(page: Page) -> str:
    if not ocr.is_installed():
        return ocr.MISSING
    return "OCR found no text there" if page.may_ocr else "upload the file to have it all read"


def _ranges(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _title(stated: str, groups: list[Group]) -> str:
    if not _NO_TITLE.fullmatch(stated):
        return stated
    first = next((group for group in groups if not group.is_aside and group.pages[0] == 1), None)
    if not first or not first.lines:
        return ""
    line = " ".join(one.text for one in first.lines) if first.level else first.lines[0].text
    line = PENDING_NOTE.sub("", line)
    goes_on = not first.level and len(first.lines) > 1 and first.lines[1].text[:1].islower()
    is_sentence = re.search(r"\w{5}\.$|[。,]$|[a-z]{4}\. ", line) or goes_on
    is_name = len(line) <= _LONGEST_TITLE and re.search(r"[^\W\d]{2}", line) and not is_sentence
    return line if is_name and not PAGE_MARK.fullmatch(line) else ""
