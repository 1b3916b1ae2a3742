"""Word files."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph as WordParagraph
from docx.text.run import Run

from engine.evidence.documents.captions import Part, with_rows
from engine.evidence.documents.cells import is_amount
from engine.evidence.documents.document import Document, Paragraph, from_paragraphs
from engine.evidence.documents.grid import Grid, GridRow, Spanned, plain_rows
from engine.evidence.documents.office import opening
from engine.text.characters import tidy
from engine.text.sentences import one_line

_WIDEST = 63  # columns, in Word
# python-docx's own iterators skip content controls, nested tables and tracked insertions.
_BLOCKS = ".//w:p[not(ancestor::w:tr or ancestor::w:p)] | .//w:tbl[not(ancestor::w:tr)]"
_ROWS = ".//w:tr[not(ancestor::w:tr)]"
_CELLS = ".//w:tc[not(ancestor::w:tc)]"
_MERGED_UP = "w:tcPr/w:vMerge[not(@w:val='restart')]"
_REPEATS = "w:trPr/w:tblHeader[not(@w:val='0' or @w:val='false')]"
_NOT_BOLD = ".//w:r[normalize-space()][not(w:rPr/w:b[not(@w:val='0' or @w:val='false')])]"
_RUNS = (
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
)


def read_word(data: bytes) -> Document:
    word = open_word(data)
    about = word.core_properties
    return replace(
        from_paragraphs(one_line(about.title or ""), with_rows(_parts(word))),
        author=about.author or "",
        published=about.modified.date() if about.modified else None,
    )


def open_word(data: bytes) -> WordDocument:
    with opening(data, ".docx"):
        return docx.Document(BytesIO(data))


def word_paragraphs(word: WordDocument) -> Iterator[Paragraph]:
    """With each row of a table as a paragraph like any other."""
    for part in _parts(word):
        yield from part.plain if isinstance(part, Grid) else [part]


def _parts(word: WordDocument) -> Iterator[Part]:
    for block in word.element.body.xpath(_BLOCKS):
        if block.tag == qn("w:tbl"):
            rows = list(_rows(block, word))
            yield Grid([] if block.xpath(".//w:tbl") else rows, plain_rows(rows))
        else:
            style = WordParagraph(block, word).style
            name = (style.name if style else "") or ""
            is_heading = name.startswith(("Heading", "Title"))
            yield Paragraph(_text(block, word), is_heading, in_list=name.startswith("List"))


def _rows(table: Any, word: WordDocument) -> Iterator[GridRow]:
    above: list[str] = []
    for number, row in enumerate(table.xpath(_ROWS)):
        cells = [""] * min(_number(row, "w:trPr/w:gridBefore/@w:val"), _WIDEST)
        for cell in row.xpath(_CELLS):
            text = one_line(" ".join(_text(p, word) for p in cell.xpath(".//w:p")))
            if not text and len(cells) < len(above) and cell.xpath(_MERGED_UP):
                text = above[len(cells)]
            span = min(_number(cell, "w:tcPr/w:gridSpan/@w:val"), _WIDEST)
            cells += [text, *[Spanned(text)] * (span - 1)]
        is_bold = not number and not row.xpath(_NOT_BOLD) and not any(map(is_amount, cells))
        label = "".join(row.xpath("w:tc[1]//w:t/text()"))
        indent = _number(row, "w:tc[1]//w:ind/@w:left") + len(label) - len(label.lstrip())
        yield GridRow(cells, is_bold or bool(row.xpath(_REPEATS)), indent)
        above = cells


def _number(element: Any, path: str) -> int:
    return next((int(value) for value in element.xpath(path) if value.isdecimal()), 0)


def _text(paragraph: Any, word: WordDocument) -> str:
    """As it reads with tracked changes accepted."""
    runs = (Run(element, word) for element in paragraph.xpath(_RUNS))
    pieces = (
        "^" * bool(run.font.superscript and run.text.lstrip("-−").isdigit()) + run.text
        for run in runs
        if not run.font.strike
    )
    return one_line(tidy("".join(pieces)))
