"""Word files."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.marks import footnote, raised
from engine.sources.readers.office import counted, opening, with_properties
from engine.sources.readers.word_body import (
    WordBlock,
    WordFile,
    WordParagraph,
    WordRow,
    WordTable,
    paragraphs_in,
)
from engine.sources.readers.word_headings import Place, places
from engine.sources.readers.word_kinds import text_kinds
from engine.sources.readers.word_runs import Link, Note, Piece, text_of, unspelled
from engine.sources.readers.word_tables import grid_rows, has_labels, without_layout
from engine.sources.tables.captions import Part, with_rows
from engine.sources.tables.grid import Grid, GridRow, plain_rows, table_paragraphs
from engine.sources.tables.headers import names_columns
from engine.values import TextKind

_BULLETS = tuple("•●▪☐☑☒")
# With a raised 2 after it, it would read as a hundred.
_TEN = re.compile(r"\b10$")


def read_word(data: bytes) -> Document:
    with opening(data, ".docx"):
        word = WordFile(data)
        document = with_properties(from_paragraphs("", with_rows(_Writer(word).parts())), data)
    notices = (f"{counted(n, thing)} left out" for thing, n in word.unread.items() if n)
    return replace(document, notices=tuple(notices))


class _Writer:
    def __init__(self, word: WordFile) -> None:
        self._word = word
        self._notes = {note: word.note_text(note, unspelled) for note in word.notes}
        self._marks = _marks(word.blocks)

    def parts(self) -> Iterator[Part]:
        blocks = list(without_layout(self._word.blocks))
        shown: list[tuple[WordBlock, TextKind]] = []
        for block, kind in zip(blocks, text_kinds(blocks), strict=True):
            if isinstance(block, WordTable) or block.text(self._footnote):
                shown.append((block, kind))
            elif shown and shown[-1][1] == TextKind.CODE:  # an empty line of it
                shown.append((block, TextKind.CODE))
        # Like a table, code fills a section and never heads one.
        found = places([b if kind == TextKind.TEXT else WordTable([], False) for b, kind in shown])
        for kind, group in groupby(range(len(shown)), lambda n: shown[n][1]):
            if kind == TextKind.TEXT:
                for n in group:
                    yield from self._placed(shown[n][0], found[n])
            else:
                yield from self._lines(paragraphs_in([shown[n][0] for n in group]), kind)

    def _footnote(self, mark: Note | Link) -> str:
        return footnote(self._notes.get(mark, "")) if isinstance(mark, Note) else ""

    def _lines(self, paragraphs: Iterator[WordParagraph], kind: TextKind) -> Iterator[Paragraph]:
        if kind == TextKind.CODE:
            lines = (text_of(one.inlines, self._footnote).rstrip() for one in paragraphs)
            yield Paragraph("\n".join(lines).strip("\n"), kind=kind)
        else:
            yield from (Paragraph(one.text(self._footnote), kind=kind) for one in paragraphs)

    def _placed(self, block: WordBlock, place: Place) -> Iterator[Part]:
        if place.closes:
            yield Paragraph("", place.closes)
        if isinstance(block, WordTable):
            yield from self._table(block)
        elif place.level:  # a note would become part of every path below it
            yield Paragraph(block.text(unspelled), place.level)
            yield from (Paragraph(self._footnote(n)) for n in block.inlines if isinstance(n, Note))
        else:
            is_listed = "".join(block.styles[:1]).startswith("list") or block.depth is not None
            in_list = is_listed or block.words.startswith(_BULLETS)
            yield Paragraph(block.text(self._footnote), in_list=in_list)

    def _table(self, table: WordTable, caption: str = "") -> Iterator[Grid]:
        """A table in a cell that has headers of its own follows, under the name of its row."""
        inner = {
            id(block): (place, block)
            for place, row in enumerate(table.rows)
            for cell in row.cells
            for block in cell.blocks
            if isinstance(block, WordTable) and _has_headers(block)
        }
        read = grid_rows(table, lambda mark: self._marks.get(mark, ""), lambda t: id(t) in inner)
        rows = [
            row._replace(note=self._note_of(own)) for row, own in zip(read, table.rows, strict=True)
        ]
        yield _grid(table, rows)._replace(caption=caption)
        for place, nested in inner.values():
            yield from self._table(nested, " ".join([caption, *rows[place].texts[:1]]).strip())

    def _note_of(self, row: WordRow) -> str:
        paragraphs = paragraphs_in([block for cell in row.cells for block in cell.blocks])
        notes = (mark for one in paragraphs for mark in one.inlines if isinstance(mark, Note))
        return " ".join(f"{self._marks[note]} {self._notes.get(note, '')}" for note in notes)


def _marks(blocks: list[WordBlock]) -> dict[Note | Link, str]:
    """Each note's number, for the cells of tables."""
    marks: dict[Note | Link, str] = {}
    counts: Counter[str] = Counter()
    for paragraph in paragraphs_in(blocks):
        for before, mark in pairwise([None, *paragraph.inlines]):
            if isinstance(mark, Note):
                counts[mark.kind] += 1
                is_ten = isinstance(before, Piece) and _TEN.search(before.text)
                marks[mark] = "*" if is_ten else raised(str(counts[mark.kind]))
    return marks


def _grid(table: WordTable, rows: list[GridRow]) -> Grid:
    return Grid(rows, plain_rows(rows), starts_with_headers=names_columns(rows, has_labels(table)))


def _has_headers(table: WordTable) -> bool:
    return bool(table_paragraphs(_grid(table, list(grid_rows(table, unspelled))), ""))
