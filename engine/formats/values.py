"""A report as blocks of plain text, from which each format is written."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Run:
    text: str
    bold: bool = False
    italic: bool = False
    opens: int | None = None
    """The number of the entry that it links to."""
    entry: int | None = None
    """The number of the entry that starts here."""
    address: str = ""
    """Of the cited page that it links to."""


Line = tuple[Run, ...]


@dataclass(frozen=True)
class Heading:
    text: str
    kind: str = field(default="heading", init=False)


@dataclass(frozen=True)
class Paragraph:
    runs: Line
    kind: str = field(default="paragraph", init=False)


@dataclass(frozen=True)
class Bullets:
    items: tuple[tuple["Block", ...], ...]
    kind: str = field(default="bullets", init=False)


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Line, ...], ...]
    """The first holds the headers."""
    kind: str = field(default="table", init=False)


@dataclass(frozen=True)
class Code:
    text: str
    kind: str = field(default="code", init=False)


@dataclass(frozen=True)
class Bar:
    series: str
    """Empty where it goes on from the bar before."""
    period: str
    figure: Line
    left: float
    length: float
    """Like `left`, a share of the chart's width."""
    is_loss: bool


@dataclass(frozen=True)
class Chart:
    bars: tuple[Bar, ...]
    kind: str = field(default="chart", init=False)


Block = Heading | Paragraph | Bullets | Table | Code | Chart


@dataclass(frozen=True)
class Document:
    title: str
    language: str
    imprint: str
    """Which session and version it is."""
    blocks: tuple[Block, ...]


def text_of(line: Line) -> str:
    return "".join(run.text for run in line)
