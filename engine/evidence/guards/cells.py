"""Checks in code that a statement takes each value from the cell that it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, pairwise

from engine.evidence.tables.amounts import difference, has_size, is_change, is_loss, is_outlay
from engine.evidence.tables.lookup import Lookup
from engine.evidence.tables.meaning import NO, YES, period_of
from engine.evidence.tables.notes import bare
from engine.evidence.tables.rows import Cell, rows_of
from engine.text import numbers
from engine.text.polarity import is_negated
from engine.text.sentences import Span
from engine.values import Passage

_LACKS = re.compile(r"\b(?:lack(?:ed|s)?|unavailable|unsupported|without)\b|缺[乏少]|无(?!法)")
_AND = re.compile(r",? and (?:in )?|[和与及、]")
_FROM_OR_TO = re.compile(r"(?:from|to)\b|[从由至到]")


def sources(table: Lookup) -> dict[Span, list[Cell]]:
    """For each figure, the cells that back it: the right amount in the right place."""
    return {
        figure: [
            cell
            for cell in table.named
            if table.is_at(cell, address, amount := table.amount(figure))
            and has_size(amount, cell)
            and not difference(amount, cell)
        ]
        for figure, address in zip(table.figures, table.addresses(table.figures), strict=True)
    }


def backed(tables: Sequence[Lookup], quotes: Sequence[Passage]) -> set[Span]:
    return {
        figure
        for table in tables
        for figure, cells in sources(table).items()
        if any(cell.row.quote.overlaps(quote) for cell in cells for quote in quotes)
    }


def dated(tables: Sequence[Lookup], quotes: Sequence[Passage]) -> set[Span]:
    """The statement's periods that the quoted rows have, in whatever spelling."""
    given = {period_of(c) for quote in quotes for row in rows_of(quote) for c in row.cells}
    return {
        span
        for table in tables
        for span, period in table.periods.items()
        if any(period.within(other) == other for other in given)
    }


def misread(tables: Sequence[Lookup], quotes: Sequence[Passage], prose: str) -> str:
    """Why these rows cannot confirm the statement. `prose` is whatever else is quoted."""
    right = backed(tables, quotes)
    # A number in one table's labels is no figure for the next table to find.
    figures = set.intersection(*(set(table.figures) for table in tables)) - right
    reasons = [_misplaced(tables, figure, prose) for figure in sorted(figures)]
    for table in tables:
        reasons += [*_wrong_words(table), *_wrong_answers(table), _wrong_trend(table)]
        reasons += _stretched(table)
    return next(filter(None, reasons), "")


def _misplaced(tables: Sequence[Lookup], figure: Span, prose: str) -> str:
    amount = tables[0].amount(figure)
    in_prose = numbers.stated(amount.written) <= numbers.possible(prose)
    for table in tables:
        address = table.addresses(table.figures)[table.figures.index(figure)]
        named = [cell for cell in table.named if table.is_at(cell, address, amount)]
        for cell in sorted(table.sized(figure), key=lambda cell: cell not in named):
            if cell in named and (unlike := difference(amount, cell)):
                return f"the table gives {amount.written} {unlike}"
            if cell not in named and (named or not in_prose):
                return f"the table gives {amount.written} for {_place(cell)}"
    return "" if in_prose else f"the quoted rows do not give the number {amount.written}"


def _place(cell: Cell) -> str:
    return ", ".join(filter(None, map(bare, (cell.row.group, cell.row.label, cell.header))))


def _stretched(table: Lookup) -> Iterator[str]:
    """One figure that is given for two periods, as in "12 in 2024 and 2025"."""
    gaps = (table.statement[one[1] : other[0]] for one, other in pairwise(table.periods))
    if len(table.figures) != 1 or "between" in table.statement.lower():
        return
    if any(map(_AND.fullmatch, gaps)):
        for cell in sources(table)[table.figures[0]]:
            for other in table.series(cell):
                is_named = any(map(period_of(other).agrees, table.periods.values()))
                if is_named and other.figure != cell.figure:
                    yield f"the table gives {other.text} for {_place(other)}"


def _wrong_words(table: Lookup) -> Iterator[str]:
    for column, header in enumerate(table.rows[0].headers[1:], 1):
        said = table.named_in(column)
        for span, address in zip(said, table.addresses(list(said), but=column), strict=True):
            holders = [cell for cell in table.cells if cell.text in said[span] and not cell.figure]
            # "The thermal model has a range of 20 km" does not say that its range is thermal.
            has_words = any(
                c.header in table.header_of(address) and not c.figure for c in table.cells
            )
            keys = {a: n for a, n in address.names.items() if a == 0 or (a < 0 and has_words)}
            place = replace(address, names=keys)
            if holders and not is_negated(address.clause):
                right = (c for c in holders if address.period.agrees(period_of(c)))
                if all(table.is_elsewhere(cell, place) for cell in right):
                    cell = min(holders, key=lambda cell: cell.header != header)
                    yield f"the table gives {cell.text} for {_place(cell)}"


def _wrong_answers(table: Lookup) -> Iterator[str]:
    """For cells that say yes or no."""
    for cell in table.cells:
        is_no = bool(NO.fullmatch(cell.text))
        if is_no or YES.fullmatch(cell.text):
            denials = [_denies(clause, cell) for clause in table.clauses_on(cell)]
            if denials and is_no not in denials:
                yield f"the table says “{cell.text}” for {_place(cell)}"


def _denies(clause: str, cell: Cell) -> bool:
    in_names = is_negated(f"{cell.row.label} {cell.header}")
    return (is_negated(clause) != bool(_LACKS.search(clause))) != in_names


def _wrong_trend(table: Lookup) -> str:
    placed = {figure: cells[0] for figure, cells in sources(table).items() if cells}
    levels = [cell for cell in table.named if not is_change(cell)]
    cells = list(placed.values()) if table.figures else levels
    if not cells or len({id(table.series(cell)) for cell in cells}) > 1:
        return ""
    for one, other in combinations(placed, 2):
        ends = (_FROM_OR_TO.match(table.clauses.text_around(figure)) for figure in (one, other))
        start, end = (one, other) if table.clauses.compares(one) else (other, one)
        is_range = any(ends) and table.clauses.compares(start) and not table.clauses.compares(end)
        if is_range and period_of(placed[start]) > period_of(placed[end]):
            return "the table gives those figures in the other order"
    earlier = [c for c in table.series(cells[0]) if period_of(c) < period_of(cells[0])]
    if len(cells) == 1 and earlier and len(table.periods) < 2:
        cells.append(max(earlier, key=period_of))
    if len(cells) != 2 or not all(cell.figure and cell.period for cell in cells):
        return ""
    # A loss that "rose" went down, and so may a cost in brackets.
    if any(is_loss(c) or (is_outlay(c) and c.figure.startswith("-")) for c in cells):
        return ""
    first, last = (_value(cell) for cell in sorted(cells, key=period_of))
    said = table.trend(cells[0])
    return "the table gives the opposite direction" if said * (last - first) < 0 else ""


def _value(cell: Cell) -> Decimal:
    size = Decimal(numbers.with_places(cell.figure.lstrip("-"))[0][0])
    return -size if cell.figure.startswith("-") else size
