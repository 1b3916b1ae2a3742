"""A row of a table, with a cell for each column."""

from collections.abc import Sequence
from typing import NamedTuple


class Spanned(str):
    """The text of a merged cell, in a column after its first."""


class GridRow(NamedTuple):
    cells: Sequence[str]
    is_header: bool = False
    """Whether the file marks it as one."""
    indent: float = 0
    page: int = 0
    note: str = ""
    """The footnotes to its cells, each after its mark."""

    @property
    def texts(self) -> list[str]:
        return [cell for cell in self.cells if cell and not isinstance(cell, Spanned)]


def is_own(cell: str) -> bool:
    """Whether it has text, and not that of a merged cell to its left."""
    return bool(cell) and not isinstance(cell, Spanned)
