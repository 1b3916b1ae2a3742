"""PDF files. PDFium is not thread-safe, so only one thread of a process may read them."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing

import pypdfium2

from engine.errors import Unreadable
from engine.sources.document import Block, Document, Outline, Paragraph
from engine.sources.readers.dates import date_in
from engine.sources.readers.pdf_lines import Layout, layout_of
from engine.sources.readers.pdf_tables import PLACE, lift_tables, may_hold_table
from engine.sources.tables.captions import PAGE_MARK
from engine.text.characters import tidy
from engine.text.sentences import Span, one_line, trimmed

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# PDFium puts one of these where it has joined a word that was hyphenated across lines.
_JOINED_HYPHEN = re.compile("[\x02\ufffe]")
_NO_TITLE = re.compile(r"\W*(?:untitled(?: document)?|anonymous|unspecified)?\W*", re.IGNORECASE)
_LONGEST_TITLE = 80  # characters
_LONGEST_STAMP = 60
_NUMBER = re.compile(r"\d+")


def read_pdf(data: bytes, page_text: Callable[[pypdfium2.PdfPage], str] | None = None) -> Document:
    """A caller that brings its own `page_text` gets that text, with no tables looked for."""
    pages: list[str] = []
    layouts: dict[int, Layout] = {}
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            title, author, made = map(pdf.get_metadata_value, ("Title", "Author", "CreationDate"))
            for number, page in enumerate(pdf):
                letters = page.get_textpage()
                pages.append(page_text(page) if page_text else letters.get_text_bounded())
                if not page_text and may_hold_table(letters.get_text_range()):
                    layouts[number] = layout_of(page, letters)
            is_scanned = _is_scanned(pdf, pages)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("it is encrypted; save a copy without the password") from error
        raise Unreadable("it is corrupt, or not a PDF") from error
    if is_scanned:
        raise Unreadable("it is scanned and has no text layer; run OCR on it first")
    with_places, tables = lift_tables(layouts)
    pages = [with_places.get(n) or PLACE.sub("", page) for n, page in enumerate(pages)]
    pages = _without_running_lines([_clean(page).strip() for page in pages])
    text, blocks, page_starts = _joined(pages, tables)
    title = _title(one_line(title), pages[0])
    return Document(title, text, blocks, page_starts, author=author, published=date_in(made))


def _is_scanned(pdf: pypdfium2.PdfDocument, pages: list[str]) -> bool:
    """A scanner may stamp its name or a number on each picture of a page."""
    wording = {one_line(_NUMBER.sub("", page)) for page in pages}
    if sum(map(len, wording)) > _LONGEST_STAMP:
        return False
    return not any(page.strip() for page in pages) or all(map(_is_picture, pdf))


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    pictures = (one.get_bounds() for one in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return bool(2 * area > page.get_width() * page.get_height())


def _clean(text: str) -> str:
    """A soft hyphen that was drawn is a visible one, and may be a minus sign."""
    return tidy(_JOINED_HYPHEN.sub("", text).replace("\xad", "-"))


def _title(stated: str, first_page: str) -> str:
    if not _NO_TITLE.fullmatch(stated):
        return stated
    line, _, rest = first_page.partition("\n")
    is_sentence = re.search(r"\w{5}\.$|[。,]$|[a-z]{4}\. ", line) or rest[:1].islower()
    is_name = len(line) <= _LONGEST_TITLE and re.search(r"[^\W\d]{2}", line) and not is_sentence
    return one_line(line) if is_name and not PAGE_MARK.fullmatch(line) else ""


def _joined(
    pages: list[str], tables: list[list[Paragraph]]
) -> tuple[str, tuple[Block, ...], tuple[int, ...]]:
    """Prose is one block up to the next table, so that a sentence may run across a page break."""
    outline = Outline()
    page_starts: list[int] = []
    prose: list[Span] = []
    start = 0
    for page in pages:
        outline.skip("\n" * bool(page_starts))
        page_starts.append(outline.length)
        first, *rest = PLACE.split(page)
        outline.skip(first)
        for number, following in zip(rest[::2], rest[1::2], strict=True):
            prose.append((start, outline.length))
            outline.write(
                row._replace(text=_clean(row.text), lead=_clean(row.lead))
                for row in tables[int(number)]
            )
            start = outline.length
            outline.skip(following)
    text = outline.text
    spans = (trimmed(text, *span) for span in [*prose, (start, len(text))])
    blocks = [*outline.blocks, *(Block(start, end) for start, end in spans if start < end)]
    return text, tuple(sorted(blocks)), tuple(page_starts)


def _without_running_lines(pages: list[str]) -> list[str]:
    """Drops headers, footers and page numbers, which would land in the middle of sentences."""
    lines = [page.split("\n") for page in pages]
    for edge in (0, -1):
        shapes = [_shape(page[edge], number) for number, page in enumerate(lines, 1)]
        counts = Counter(shapes)
        for page, shape in zip(lines, shapes, strict=True):
            is_running = counts[shape] >= 2 and counts[shape] > len(pages) / 2
            if len(page) > 1 and is_running and not PLACE.match(page[edge]):
                del page[edge]
    return ["\n".join(page) for page in lines]


def _shape(line: str, page: int) -> str:
    """The line without its page number. Other figures stay: a table's rows are not footers."""
    return _NUMBER.sub(lambda found: "#" if found[0] == str(page) else found[0], line, count=1)
