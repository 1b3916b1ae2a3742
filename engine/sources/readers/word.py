"""Word files."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph as WordParagraph

from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.readers.office import opening, with_properties
from engine.sources.readers.word_runs import text_of
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import Grid, GridRow, Spanned, plain_rows

NoteKey = tuple[str, str]
"""Its kind and its id."""

_WIDEST = 63  # columns, in Word
# python-docx's own iterators skip content controls, nested tables and tracked insertions.
_BLOCKS = ".//w:p[not(ancestor::w:tr or ancestor::w:p)] | .//w:tbl[not(ancestor::w:tr)]"
_ROWS = ".//w:tr[not(ancestor::w:tr)]"
_CELLS = ".//w:tc[not(ancestor::w:tc)]"
_MERGED_UP = "w:tcPr/w:vMerge[not(@w:val='restart')]"
_REPEATS = "w:trPr/w:tblHeader[not(@w:val='0' or @w:val='false')]"
_NOT_BOLD = ".//w:r[normalize-space()][not(w:rPr/w:b[not(@w:val='0' or @w:val='false')])]"
_NOTE_MARKS = (qn("w:footnoteReference"), qn("w:endnoteReference"))
_OUTLINED = "w:pPr/w:outlineLvl[@w:val < 9]"


def read_word(data: bytes) -> Document:
    word = open_word(data)
    notes = {key: text_of(note) for key, note, _ in notes_of(word)}
    return with_properties(from_paragraphs("", with_rows(_parts(word, notes))), data)


def open_word(data: bytes) -> WordDocument:
    with opening(data, ".docx"):
        return docx.Document(BytesIO(data))


def word_paragraphs(word: WordDocument) -> Iterator[Paragraph]:
    """With each row of a table as a paragraph like any other."""
    for part in _parts(word, {}):
        yield from part.plain if isinstance(part, Grid) else [part]


def notes_of(word: WordDocument) -> Iterator[tuple[NoteKey, Any, Any]]:
    """Each footnote and endnote: its key, its element, and the part of the file that holds it."""
    for relation in word.part.rels.values():
        if relation.reltype.endswith(("/footnotes", "/endnotes")):
            for note in parse_xml(relation.target_part.blob):
                yield _key(note), note, relation.target_part


def note_marks(element: Any) -> Iterator[tuple[NoteKey, Any]]:
    return ((_key(mark), mark) for mark in element.iter(*_NOTE_MARKS))


def _key(note_or_mark: Any) -> NoteKey:
    return note_or_mark.tag.removesuffix("Reference"), note_or_mark.get(qn("w:id"))


def _parts(word: WordDocument, notes: Mapping[NoteKey, str]) -> Iterator[Part]:
    """A note follows its paragraph, since it often holds the caveat."""
    for block in word.element.body.xpath(_BLOCKS):
        if block.tag == qn("w:tbl"):
            rows = list(_rows(block))
            yield Grid([] if block.xpath(".//w:tbl") else rows, plain_rows(rows))
        else:
            style = WordParagraph(block, word).style
            name = (style.name if style else "") or ""
            is_heading = name.startswith(("Heading", "Title")) or bool(block.xpath(_OUTLINED))
            yield Paragraph(text_of(block), is_heading, in_list=name.startswith("List"))
        yield from (Paragraph(notes[key]) for key, _ in note_marks(block) if key in notes)


def _rows(table: Any) -> Iterator[GridRow]:
    above: list[str] = []
    for number, row in enumerate(table.xpath(_ROWS)):
        cells = [""] * min(_number(row, "w:trPr/w:gridBefore/@w:val"), _WIDEST)
        for cell in row.xpath(_CELLS):
            text = text_of(cell)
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
