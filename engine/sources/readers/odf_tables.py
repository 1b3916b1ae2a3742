"""The rows of an OpenDocument table, with repeated and merged cells written out."""

from collections.abc import Callable, Iterator
from typing import Any

from engine.errors import Unreadable
from engine.sources.readers.odf_styles import Settings, settings_of
from engine.sources.readers.odf_text import is_hidden
from engine.sources.readers.office import local_name
from engine.sources.tables.grid import GridRow, Spanned

_MOST_COLUMNS = 256
_MOST_CELLS = 1_000_000


def own_parts(table: Any, name: str) -> Iterator[Any]:
    """Its rows or columns, however they are grouped, without those of a table in a cell."""
    for element in table:
        if local_name(element) == name:
            yield element
        elif local_name(element) != "table-row":
            yield from own_parts(element, name)


def rows_of(table: Any, text_of: Callable[[Any], str]) -> Iterator[tuple[Any, GridRow]]:
    """Each with its element."""
    columns = map(settings_of, own_parts(table, "table-column"))
    hidden = [is_hidden(one) for one in columns for _ in range(_count(one, "columns-repeated"))]
    merged: dict[tuple[int, int], str] = {}
    number = 0
    for row in own_parts(table, "table-row"):
        cells = _cells(row, number, merged, text_of)
        shown = [cell for n, cell in enumerate(cells) if not any(hidden[n : n + 1])]
        repeats = int(settings_of(row).get("number-rows-repeated", 1)) if any(shown) else 1
        number += repeats
        if max(number * len(shown), len(merged)) > _MOST_CELLS:
            raise Unreadable("it has a table of over a million cells; split it")
        if not is_hidden(settings_of(row)):
            is_header = local_name(row.getparent()) == "table-header-rows"
            yield from [(row, GridRow(shown, is_header))] * repeats


def _cells(
    row: Any, number: int, merged: dict[tuple[int, int], str], text_of: Callable[[Any], str]
) -> list[str]:
    cells: list[str] = []
    for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
        own = settings_of(cell)
        text = text_of(cell) if local_name(cell) == "table-cell" else ""
        for down in range(_count(own, "rows-spanned") if text else 0):
            for across in range(_count(own, "columns-spanned")):
                merged[number + down, len(cells) + across] = Spanned(text) if across else text
        for _ in range(_count(own, "columns-repeated")):
            cells.append(merged.pop((number, len(cells)), text))
        if len(cells) > _MOST_COLUMNS and not text:
            break
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _count(settings: Settings, name: str) -> int:
    return min(int(settings.get(f"number-{name}", 1)), _MOST_COLUMNS)
