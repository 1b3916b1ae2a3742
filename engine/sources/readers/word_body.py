"""A Word file as the paragraphs and tables that its pages show."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from engine.sources.readers.office import RELATION_ID, Package, is_on, local_name
from engine.sources.readers.office_runs import in_one_line
from engine.sources.readers.word_numbering import Numbering
from engine.sources.readers.word_runs import (
    Inline,
    Note,
    Piece,
    RunReader,
    Spelling,
    shown_children,
    text_of,
    unspelled,
    usual,
)
from engine.sources.readers.word_styles import Format, Styles, W, indent_of, number, value

_WIDEST = 63  # columns, in Word
_DIAGRAM_DATA = RELATION_ID.removesuffix("id") + "dm"


@dataclass
class WordParagraph:
    inlines: list[Inline]
    format: Format = field(default_factory=dict)
    styles: list[str] = field(default_factory=list)
    """The name of its style, and of each that it is based on."""
    depth: int | None = None
    """In its list."""
    label: str = ""
    """Its automatic number."""
    indent: int = 0
    is_listing: bool = False
    """Whether it is in a table of contents or an index."""
    is_boxed: bool = False
    """Whether it is in a text box."""
    is_framed: bool = False
    """Whether it is one of several in a table that only lays them out."""

    def text(self, spell: Spelling) -> str:
        return in_one_line(f"{self.label} {text_of(self.inlines, spell)}")

    @cached_property
    def words(self) -> str:
        """Without its number and its notes."""
        return in_one_line(text_of(self.inlines, unspelled))

    @cached_property
    def pieces(self) -> list[Piece]:
        """Those with letters or digits, as people miss a colon or a space when they select text."""
        pieces = (one for one in self.inlines if isinstance(one, Piece))
        return [piece for piece in pieces if any(map(str.isalnum, piece.text))]

    @cached_property
    def is_bold(self) -> bool:
        return bool(self.pieces) and all(is_on(piece.format.get("b")) for piece in self.pieces)

    @cached_property
    def size(self) -> int:
        """In half points."""
        return number(usual(self.inlines, "sz"), 20)


class WordCell(NamedTuple):
    blocks: list["WordBlock"]
    span: int = 1
    joins_above: bool = False
    joins_left: bool = False
    fill: str = ""


class WordRow(NamedTuple):
    cells: list[WordCell]
    repeats: bool
    """Whether it is marked as a row of headers."""


class WordTable(NamedTuple):
    rows: list[WordRow]
    styles_headers: bool
    """Whether its style sets the first row apart."""


WordBlock = WordParagraph | WordTable


class WordFile:
    def __init__(self, data: bytes) -> None:
        self._package = package = Package(data)
        name = package.related("", "officeDocument")[0]
        self._styles = Styles(package.related_tree(name, "styles"))
        self._numbering = Numbering(package.related_tree(name, "numbering"), self._styles)
        self._relations = package.relations(name)
        self.unread: Counter[str] = Counter()
        """How many there are of each thing that has no text here, such as "chart"."""
        self.unread["comment"] = len(package.related_tree(name, "comments"))
        root = package.tree(name)
        headers = map(package.tree, package.related(name, "header"))
        self._has_backdrop = any(map(_has_backdrop, (root, *headers)))
        body = root.findall(f"{W}body")[0]
        self.blocks = list(self._blocks(body, self._reader(name)))
        self.notes: dict[Note, list[WordBlock]] = {}
        for part in (*package.related(name, "footnotes"), *package.related(name, "endnotes")):
            reader = self._reader(part)
            for note in package.tree(part):
                key = Note(local_name(note), note.get(f"{W}id"))
                self.notes[key] = list(self._blocks(note, reader))

    def note_text(self, note: Note, spell: Spelling) -> str:
        return " ".join(one.text(spell) for one in paragraphs_in(self.notes.get(note, []))).strip()

    def _reader(self, part: str) -> RunReader:
        return RunReader(
            self._styles, self._package.relations(part), self.unread, self._has_backdrop
        )

    def _blocks(self, element: Any, reader: RunReader) -> Iterator[WordBlock]:
        carried: list[Inline] = []
        for child in _within(element, "p", "tbl", "altChunk"):
            if child.tag == f"{W}altChunk":
                self.unread["embedded file"] += 1
            elif child.tag == f"{W}tbl":
                yield from [WordParagraph(carried)] * bool(carried)
                yield self._table(child, reader)
                carried = []
            else:
                format = self._styles.of_paragraph(child)
                carried += reader.paragraph(child, format)
                if not self._runs_on(child, format):
                    yield self._paragraph(child, format, carried)
                    carried = []
                yield from self._boxes(reader)
        if carried:
            yield WordParagraph(carried)

    def _runs_on(self, paragraph: Any, format: Format) -> bool:
        """Where its end is deleted or hidden, it joins the next paragraph and takes no number."""
        end = self._styles.of_run(paragraph.find(f"{W}pPr/{W}rPr"), format)
        is_hidden = is_on(end.get("vanish")) and not is_on(end.get("specVanish"))
        return is_hidden or any(value(paragraph, f"pPr/rPr/{name}") for name in ("del", "moveFrom"))

    def _paragraph(self, element: Any, format: Format, inlines: list[Inline]) -> WordParagraph:
        names = self._styles.names(format.get("pStyle", ""))
        paragraph = WordParagraph(inlines, format, names, indent=indent_of(format))
        if item := self._numbering.count(format):
            paragraph.depth, paragraph.label = item.depth, item.label
            if element.find(f"{W}pPr/{W}ind") is None:
                paragraph.indent = item.indent or paragraph.indent
        paragraph.is_listing = any(
            value(control, "sdtPr/docPartObj/docPartGallery") == "Table of Contents"
            for control in element.iterancestors(f"{W}sdt")
        ) or {
            piece.is_entry for piece in paragraph.pieces if not piece.text.strip("[] ").isdigit()
        } == {True}
        # A number with nothing after it is content only in a table's column of row numbers.
        is_struck = element.find(f".//{W}t") is not None and not paragraph.words
        if is_struck or not (paragraph.words or element.getparent().tag == f"{W}tc"):
            paragraph.label = ""
        return paragraph

    def _boxes(self, reader: RunReader) -> Iterator[WordBlock]:
        boxes, reader.boxes = reader.boxes, []
        for box in boxes:
            if box.tag == f"{W}txbxContent":
                for block in self._blocks(box, reader):
                    yield block if isinstance(block, WordTable) else replace(block, is_boxed=True)
            elif diagram := self._relations.get(box.get(_DIAGRAM_DATA)):
                for line in self._package.tree(diagram.target).iter("{*}p"):
                    text = "".join(one.text or "" for one in line.iter("{*}t"))
                    yield WordParagraph([Piece(text, {})], is_boxed=True)

    def _table(self, table: Any, reader: RunReader) -> WordTable:
        rows = [
            WordRow(list(self._cells(row, reader)), is_on(value(row, "trPr/tblHeader")))
            for row in _within(table, "tr")
            if not (value(row, "trPr/del") or is_on(value(row, "trPr/hidden")))
        ]
        return WordTable(rows, self._styles.sets_first_row_apart(table))

    def _cells(self, row: Any, reader: RunReader) -> Iterator[WordCell]:
        yield from [WordCell([])] * min(number(value(row, "trPr/gridBefore")), _WIDEST)
        shown = set(_within(row, "tc"))
        for cell in row.iter(f"{W}tc"):
            if next(cell.iterancestors(f"{W}tr")) is row:
                shading = cell.find(f"{W}tcPr/{W}shd")
                # A cell that is a form's empty field still takes its column.
                yield WordCell(
                    list(self._blocks(cell, reader)) if cell in shown else [],
                    min(max(number(value(cell, "tcPr/gridSpan")), 1), _WIDEST),
                    value(cell, "tcPr/vMerge", "restart") != "restart",
                    value(cell, "tcPr/hMerge", "restart") != "restart",
                    "" if shading is None else shading.get(f"{W}fill", ""),
                )


def _has_backdrop(part: Any) -> bool:
    """Whether the page has a colour, or a drawing lies behind the text."""
    return any(
        one.get(f"{W}color", "ffffff").lower() != "ffffff"
        or is_on(one.get("behindDoc"))
        or "z-index:-" in one.get("style", "")
        for one in part.iter(f"{W}background", "{*}anchor", "{urn:schemas-microsoft-com:vml}*")
    )


def _within(element: Any, *names: str) -> Iterator[Any]:
    """Its children of these names, also where a content control or an insertion wraps them."""
    for child in shown_children(element):
        if local_name(child) in names:
            yield child
        else:
            yield from _within(child, *names)


def paragraphs_in(blocks: list[WordBlock]) -> Iterator[WordParagraph]:
    for block in blocks:
        if isinstance(block, WordParagraph):
            yield block
        else:
            for row in block.rows:
                yield from paragraphs_in([inner for cell in row.cells for inner in cell.blocks])
