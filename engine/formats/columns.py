"""Fits a table to a page, which cannot scroll."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from engine.formats.values import Line, Table, text_of
from engine.language import UNSPACED

LONGEST_WORD = 18
"""In a cell, a longer one may be broken anywhere."""

_PAGE = 88  # digits in a line of a table's type, less a list's indent
_PADDING = 3
_WORD = re.compile(rf"[^\s{UNSPACED}]+")


@dataclass(frozen=True)
class Band:
    """As many of a table's columns as fit side by side."""

    rows: tuple[tuple[Line, ...], ...]
    shares: tuple[float, ...]
    """Of the width, for each column."""


def bands(table: Table) -> Iterator[Band]:
    """Each repeats the first column, which names the rows."""
    first, *rest = zip(*table.rows, strict=True)
    groups = [[first]]
    for column in rest:
        if sum(map(_least, [*groups[-1], column])) > _PAGE:
            groups.append([first])
        groups[-1].append(column)
    return (Band(tuple(zip(*group, strict=True)), _shares(group)) for group in groups)


def _least(column: Sequence[Line]) -> int:
    """Room for its longest word, and for a few words in a line where it holds prose."""
    words = (word for cell in column for word in _WORD.findall(text_of(cell)))
    longest = max(map(cell_len, words), default=1)
    return min(max(longest, _most(column) // 6, 4), LONGEST_WORD) + _PADDING


def _most(column: Sequence[Line]) -> int:
    return max(cell_len(text_of(cell)) for cell in column) + _PADDING


def _shares(columns: Sequence[Sequence[Line]]) -> tuple[float, ...]:
    """The room that is left over goes to those that would wrap."""
    spare = _PAGE - sum(map(_least, columns))
    wishes = [max(min(_most(column), _PAGE) - _least(column), 1) for column in columns]
    return tuple(
        (_least(column) + spare * wish / sum(wishes)) / _PAGE
        for column, wish in zip(columns, wishes, strict=True)
    )
