"""One sheet of a workbook in any format, and the rows that it shows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from engine.errors import Unreadable
from engine.sources.readers.colours import blends
from engine.sources.readers.office_runs import Run, in_one_line, joined
from engine.sources.readers.symbol_fonts import in_unicode
from engine.sources.tables.cells import is_amount
from engine.sources.tables.grid import GridRow, Spanned

_MOST_CELLS = 2_000_000
_MOST_CHARACTERS = 200_000_000
_WIDEST_GAP = 2  # empty rows or columns; any more look the same


class Font(NamedTuple):
    name: str = ""
    is_bold: bool = False
    is_struck: bool = False
    shift: int = 0
    """As that of a `Run`."""
    colour: str = ""


class Box(NamedTuple):
    """Rows and columns count from 0, and the last of each is included."""

    top: int
    left: int
    bottom: int
    right: int

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


WHOLE_SHEET = Box(0, 0, 1_048_575, 16_383)


@dataclass
class Sheet:
    name: str
    is_hidden: bool = False
    texts: dict[int, dict[int, str]] = field(default_factory=dict)
    """By row and column. That of a struck-out cell is empty."""
    bold: set[tuple[int, int]] = field(default_factory=set)
    indents: dict[tuple[int, int], float] = field(default_factory=dict)
    merged: list[Box] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    """The cells whose formulas have no stored value."""
    blended: dict[tuple[int, int], str] = field(default_factory=dict)
    """The cells with text in the colour of their fill, and what is left of each without it."""
    recoloured: list[Box] = field(default_factory=list)
    """Where a condition, a table's style or a picture may show other colours than the cells'."""
    boxes: list[str] = field(default_factory=list)
    """The paragraphs of its text boxes."""
    comments: int = 0
    charts: int = 0
    cells: int = 0
    characters: int = 0

    def add(
        self, row: int, column: int, runs: list[tuple[str, Font]], indent: float, fill: str
    ) -> None:
        written = [(text, font) for text, font in runs if text.strip()]
        if not written:
            return
        text = _joined(runs)
        if any(blends(font.colour, fill) for _, font in written):
            seen = [(" " if blends(font.colour, fill) else run, font) for run, font in runs]
            self.blended[row, column] = in_one_line(_joined(seen))
        self.cells += 1
        self.characters += len(text)
        refuse_over(self.cells, self.characters)
        self.texts.setdefault(row, {})[column] = in_one_line(text)
        if written[0][1].is_bold and all(font.is_bold or font.shift for _, font in written):
            self.bold.add((row, column))
        if indent := indent + len(text) - len(text.lstrip()):
            self.indents[row, column] = indent

    def drop_blended(self) -> None:
        """Last of all, since files name the recoloured ranges after the cells."""
        ranges = set(self.recoloured)
        is_affordable = len(ranges) * len(self.blended) <= _MOST_CELLS
        self.blended = {
            cell: rest
            for cell, rest in self.blended.items()
            if is_affordable and not any(box.holds(*cell) for box in ranges)
        }
        for (row, column), rest in self.blended.items():
            self.texts[row][column] = rest


def inked(runs: list[tuple[str, Font]], colour: str) -> list[tuple[str, Font]]:
    """In the colour of their number format, if it has one."""
    return [(text, font._replace(colour=colour)) for text, font in runs] if colour else runs


def _joined(runs: list[tuple[str, Font]]) -> str:
    return joined(
        Run(in_unicode(text, font.name), font.shift) for text, font in runs if not font.is_struck
    )


def box_at(address: str) -> Box:
    """Such as "B2:$C$9", "B2" or "B:C"."""
    first, _, last = address.partition(":")
    return Box(*place(first), *place(last or first, WHOLE_SHEET.bottom, WHOLE_SHEET.right))


def place(address: str, row: int = 0, column: int = 0) -> tuple[int, int]:
    """`row` and `column` stand in for what the address leaves open."""
    address = address.replace("$", "").upper()
    letters = address.rstrip("0123456789")
    number = 0
    for letter in letters[:3]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return int(address[len(letters) :] or row + 1) - 1, number - 1 if letters else column


def refuse_over(cells: int, characters: int = 0) -> None:
    if cells > _MOST_CELLS:
        raise Unreadable(f"it has over {_MOST_CELLS:,} cells; split it or save a part of it")
    if characters > _MOST_CHARACTERS:
        raise Unreadable(f"it has over {_MOST_CHARACTERS:,} characters; split it")


def shown_rows(sheet: Sheet) -> list[GridRow]:
    """All of one width, with merged cells filled in and without what is hidden or struck out."""
    filled = [(r, c) for r, row in sheet.texts.items() for c, text in row.items() if text]
    struck_rows = sheet.texts.keys() - {r for r, _ in filled}
    struck_columns = {c for row in sheet.texts.values() for c in row} - {c for _, c in filled}
    hidden_rows, hidden_columns = sheet.hidden_rows, sheet.hidden_columns
    filled = [(r, c) for r, c in filled if r not in hidden_rows and c not in hidden_columns]
    # Where each record is two merged rows high, the second is no gap between tables.
    covered = {box.top + 1 for box in sheet.merged if box.bottom > box.top} - sheet.texts.keys()
    rows = _kept({r for r, _ in filled}, hidden_rows | struck_rows | covered)
    columns = _kept({c for _, c in filled}, hidden_columns | struck_columns)
    refuse_over(len(rows) * len(columns))
    cells = [[sheet.texts.get(r, {}).get(c, "") for c in columns] for r in rows]
    _fill_merged(sheet, cells, rows, columns)
    return list(_styled(sheet, cells, rows, columns))


def _kept(used: set[int], left_out: set[int]) -> list[int]:
    """With only the start of each gap, so that a stray cell far away costs nothing."""
    kept: list[int] = []
    for number in sorted(used):
        gap = (n for n in range(kept[-1] + 1 if kept else number, number) if n not in left_out)
        kept += [*(n for _, n in zip(range(_WIDEST_GAP), gap, strict=False)), number]
    return kept


def _fill_merged(sheet: Sheet, cells: list[list[str]], rows: list[int], columns: list[int]) -> None:
    covered = 0
    for box in sheet.merged:
        down, across = _between(rows, box.top, box.bottom), _between(columns, box.left, box.right)
        refuse_over(covered := covered + len(down) * len(across))
        text = sheet.texts.get(box.top, {}).get(box.left, "")
        for row, column in product(down, across):
            if rows[row] in sheet.texts:
                cells[row][column] = Spanned(text) if column > across[0] else text


def _between(numbers: list[int], first: int, last: int) -> range:
    return range(bisect_left(numbers, first), bisect_right(numbers, last))


def _styled(
    sheet: Sheet, cells: Iterable[list[str]], rows: list[int], columns: list[int]
) -> Iterator[GridRow]:
    is_bold_usual = 10 * len(sheet.bold) > 9 * sheet.cells
    is_first = True
    for texts, r in zip(cells, rows, strict=True):
        own = [(r, c) for c in columns if sheet.texts.get(r, {}).get(c)]
        is_bold = bool(own) and not is_bold_usual and sheet.bold.issuperset(own)
        # Lower down, bold figures are totals.
        is_header = is_bold and ((is_first and len(own) > 2) or not any(map(is_amount, texts)))
        is_first = is_first and len(own) < 2
        yield GridRow(texts, is_header, sheet.indents.get(own[0], 0) if own else 0)
