"""What stands on a PDF's page. Lengths are in points, from the top left as the text is read."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.sources.document import Paragraph
from engine.sources.marks import footnote
from engine.sources.tables.aligned import Chunk
from engine.sources.tables.grid import GridRow

BULLET = re.compile("[•◦▪▫■□●○◆◇➢►▶‣⁃∙·☐☒☑✓\ufffd]")
MARKER = re.compile(
    rf"{BULLET.pattern}|[（(][一二三四五六七八九十\d]+[）]|[一二三四五六七八九十\d]+、"
    r"|(?:[-–*]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|\d{1,2}(?:\.\d{1,2})+\.?)(?= |$)"
    r"|\d{1,2}$"
)
"""What starts an item of a list, or a numbered heading."""
PENDING_NOTE = re.compile(footnote("note").replace("note", ".*?"))
"""A footnote that still stands at its mark."""
CAPTION = re.compile(
    r"(?i:table|fig(?:ure|\.)|exhibit|listing|chart) [A-Z]?\d[\d.-]*(?:[:.]| [-–—A-Z]|$)|[图表] ?\d"
)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return max(self.right - self.left, 0) * max(self.bottom - self.top, 0)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def meets(self, other: "Box") -> bool:
        is_beside = self.right < other.left or other.right < self.left
        return not (is_beside or self.bottom < other.top or other.bottom < self.top)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Rule(NamedTuple):
    """A level line at the height `at`, or an upright one that far from the left."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Word:
    """Or a part of one, where its type changes."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    is_monospaced: bool = False
    follows_space: bool = True
    drawn: int = 0
    """Its place in the order in which the page is drawn."""
    level: int = 0
    """That of the heading which the file's tags put it in."""
    is_shaded: bool = False
    is_above_rule: bool = False
    is_leader: bool = False
    """Whether it is a row of dots or dashes, which parts words as a gap does."""
    shift: int = 0
    """1 if it is raised in its line, and -1 if it is lowered."""
    note: str = ""
    """The footnotes whose marks follow it."""

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.baseline - 0.3 * self.size


@dataclass
class Table:
    """The part of a table that stands on one page."""

    rows: list[GridRow]
    """With its rows of headers."""
    columns: list[Chunk]
    """Those after the labels."""
    left: float
    is_ruled: bool = False
    has_guessed_headers: bool = False
    """Whether only its place at the top makes the first row one of headers."""
    is_by_gutters: bool = False
    """Whether its rows were told by their gutters, and not by their figures."""
    notes: list[str] = field(default_factory=list)
    above: list["Line"] = field(default_factory=list)
    """The lines before its first part, which later pages may repeat."""
    sequel: "Table | None" = None
    is_sequel: bool = False

    def __post_init__(self) -> None:
        self.heads = [row for row in self.rows if row.is_header]


@dataclass(eq=False)
class Line:
    words: list[Word]
    """From the left."""
    chunks: list[Chunk]
    baseline: float
    size: float
    text: str = ""
    is_bold: bool = False
    is_monospaced: bool = False
    level: int = 0
    """That of the heading which the file's outline or tags put it in."""
    is_bookmarked: bool = False
    starts_heading: bool = False
    is_navigation: bool = False
    is_code: bool = False
    table: Table | None = None
    """The table that it stands for, in place of words."""

    @property
    def left(self) -> float:
        return self.chunks[0].left

    @property
    def right(self) -> float:
        return self.chunks[-1].right


@dataclass
class Sheet:
    """The text of a page that runs in one direction."""

    words: list[Word]
    height: float
    level_rules: list[Rule] = field(default_factory=list)
    upright_rules: list[Rule] = field(default_factory=list)


@dataclass
class Column:
    """Lines that are read from the top down."""

    page: int
    lines: list[Line]
    is_aside: bool = False
    """Whether no sentence of the body runs through it, as with a note in the margin."""
    recognised: list[Paragraph] = field(default_factory=list)
    """What OCR has read, in place of lines."""


@dataclass
class Group:
    """The lines of one paragraph, heading or block of code, or the one that stands for a table."""

    lines: list[Line]
    pages: list[int]
    """That of each line."""
    is_aside: bool = False
    recognised: list[Paragraph] = field(default_factory=list)
    edge: float = 0
    """How far the lines around its last one reach to the right."""
    level: int = 0
    closes: int = 0
    """The level of the terms whose definitions end before it."""

    @property
    def is_code(self) -> bool:
        return bool(self.lines) and all(line.is_code for line in (self.lines[0], self.lines[-1]))

    @property
    def table(self) -> Table | None:
        return self.lines[0].table if self.lines else None
