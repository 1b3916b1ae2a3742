"""Picks the rows of tables that a statement stands or falls by, and puts their cells in words."""

from collections.abc import Sequence
from dataclasses import replace

from engine.evidence.guards.cells import sources
from engine.evidence.judges.selection import overlap_of, select
from engine.evidence.tables.lookup import Lookup, lookups
from engine.evidence.tables.rows import Cell, is_table, rows_of
from engine.evidence.tables.wording import sentence_of
from engine.values import Passage

_MOST_ROWS = 6
_MOST_CELLS = 12


def select_with_rows(
    statement: str, passages: Sequence[Passage], tokens: int, fill: bool = False
) -> tuple[Passage, ...]:
    """As `select`, but rows are found by their labels and headers, which are not in their text."""
    rows = _rows(statement, passages)
    if not rows:
        return select(statement, passages, tokens, fill)
    prose = select(statement, [p for p in passages if not is_table(p)], tokens // 2, fill)
    if not fill:
        said = " ".join(in_words(statement, row).in_context for row in rows)
        held = overlap_of(statement, said)
        if overlap_of(statement, " ".join(quote.in_context for quote in prose)) > held and (
            not _is_backed(statement, rows)
        ):
            return prose
        prose = tuple(q for q in prose if overlap_of(statement, f"{said} {q.text}") > held)
    return tuple(sorted([*rows, *prose], key=lambda quote: (quote.source, quote.start)))


def in_words(statement: str, quote: Passage) -> Passage:
    """For a model to read, and never to be quoted: the cells that matter, under their caption."""
    rows = list(rows_of(quote))
    if not rows:
        return quote
    cells = [cell for table in lookups(statement, [quote]) for cell in _bearing(table)]
    cells = cells or [cell for row in rows for cell in row.cells]
    text = " ".join(map(sentence_of, cells[:_MOST_CELLS]))
    caption = rows[0].caption.rstrip(".:：。")
    return replace(quote, text=text, lead=caption and f"{caption}.")


def names_a_cell(statement: str, quotes: Sequence[Passage]) -> bool:
    return any(table.named for table in lookups(statement, quotes))


def _rows(statement: str, passages: Sequence[Passage]) -> list[Passage]:
    tables = list(lookups(statement, passages))
    backing: dict[object, Cell] = {}
    for table in tables:
        backing = {figure: cells[0] for figure, cells in sources(table).items() if cells} | backing
    cells = list(backing.values()) or [cell for table in tables for cell in table.named]
    return list(dict.fromkeys(cell.row.quote for cell in cells))[:_MOST_ROWS]


def _is_backed(statement: str, rows: Sequence[Passage]) -> bool:
    return any(any(sources(table).values()) for table in lookups(statement, rows))


def _bearing(table: Lookup) -> list[Cell]:
    """Those that it names, with the row's words that it uses and what a rise is measured from."""
    named = {*table.named}
    if any(map(table.trend, named)) and len(named) == 1:
        named.update(table.series(*named))
    said = {
        text
        for n, found in table.names.items()
        if n > 0
        for names in found.values()
        for text in names
    }
    return [cell for cell in table.cells if cell in named or (named and cell.text in said)]
