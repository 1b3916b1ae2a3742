"""A report's body."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby

from engine.language import count_words
from engine.values import Claim, Passing, Sentence


class Layout(StrEnum):
    PROSE = "prose"
    LIST = "list"
    TABLE = "table"
    CHART = "chart"
    CODE = "code"


@dataclass(frozen=True)
class Piece:
    heading: str
    """Empty where it goes on from the piece before."""
    sentences: tuple[Sentence, ...]
    layout: Layout = Layout.PROSE
    columns: tuple[str, ...] = ()
    """A table's or a chart's headers. For code, its language."""

    @property
    def rows(self) -> list[list[list[Sentence]]]:
        """The sentences of each cell."""
        by_row = groupby(sorted(self.sentences, key=lambda s: s.row), key=lambda s: s.row)
        width = range(len(self.columns) if self.is_tabular else 1)
        rows = (list(row) for _, row in by_row)
        return [[[s for s in row if s.column == n] for n in width] for row in rows]

    @property
    def is_tabular(self) -> bool:
        return self.layout in (Layout.TABLE, Layout.CHART)

    @property
    def words(self) -> int:
        drawn = self.layout is Layout.CHART
        return 0 if drawn else count_words(" ".join(s.text for s in self.sentences))

    def but(self, sentences: Iterable[Sentence]) -> "Piece":
        return replace(self, sentences=tuple(sentences))


def label(text: str, *claims: Claim) -> Sentence:
    return Sentence(text, claims, Passing.LABEL)


def note(text: str, *claims: Claim) -> Sentence:
    return Sentence(text, claims, Passing.NOTE)


def notes(*sentences: Sentence) -> list[Piece]:
    return [Piece("", sentences)] if sentences else []


def table(
    heading: str, columns: Iterable[str], rows: Iterable[Sequence[Sequence[Sentence]]]
) -> Piece:
    placed = (
        sentence.at(row, column)
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        for sentence in cell
    )
    return Piece(heading, tuple(placed), Layout.TABLE, tuple(columns))


def sentences_of(pieces: Iterable[Piece]) -> list[Sentence]:
    return [sentence for piece in pieces for sentence in piece.sentences]
