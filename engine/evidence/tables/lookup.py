"""Looks a statement up in tables: which row, column, group and period each of its values names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engine.evidence.tables.amounts import Amount, has_size, is_change, shares_unit
from engine.evidence.tables.labels import is_generic, mentions, needed
from engine.evidence.tables.meaning import (
    is_part_of_total,
    is_same_measure,
    lists_measures,
    period_of,
    words_of,
)
from engine.evidence.tables.rows import Cell, Row, rows_of
from engine.text import numbers
from engine.text.clauses import Clauses, clauses_of, overlap
from engine.text.glossary import senses
from engine.text.numerals import in_figures
from engine.text.periods import Period, periods_in
from engine.text.polarity import direction
from engine.text.sentences import Span
from engine.values import Passage

# Prose says "inventories" and leaves out that they are among the "current assets".
_CLASSES = senses(
    "activities assets cash cost current equity financing flows investing liabilities long non"
    " operating provided shareholders stockholders term used per share"
)
_YEAR_BEFORE = re.compile(r"\b(?:year (?:before|earlier|ago)|(?:previous|prior) year)|[上去]年")
_QUALIFYING = re.compile(r"的| ?| (?:for|from|in|of) (?:the )?")
_HEADERS, _GROUPS = -1, -2

Names = dict[Span, frozenset[str]]


@dataclass(frozen=True)
class Address:
    """What a statement says about where one of its values belongs."""

    names: dict[int, frozenset[str]]
    """By the number of the column that they are from, or as headers or groups."""
    period: Period
    is_baseline: bool
    """Whether it only has the period of what it is set against, as in "up from 12"."""
    clause: str


@dataclass(frozen=True)
class Lookup:
    """For one statement and one table."""

    statement: str
    rows: tuple[Row, ...]

    @cached_property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row.cells]

    @cached_property
    def names(self) -> dict[int, Names]:
        """Any cell of words can tell its row from the others, and not only the first."""
        axes: dict[int, list[str]] = defaultdict(list)
        for row in self.rows:
            axes[_HEADERS] += row.headers[1:]
            axes[_GROUPS].append(row.group)
            for column, text in words_of(row).items():
                axes[column].append(text)
        found = {axis: mentions(self.statement, names) for axis, names in axes.items()}
        found[0], found[_GROUPS] = _apart(self.statement, found.get(0, {}), found[_GROUPS])
        return found

    @cached_property
    def periods(self) -> dict[Span, Period]:
        """Not the 1950 of "1950 employees"."""
        years = {period_of(cell).year for cell in self.cells}
        figures = {number for cell in self.cells for number in re.findall(r"\d+", cell.figure)}
        return {
            span: period
            for span, period in periods_in(self.statement).items()
            if period.year in years or self.statement[slice(*span)] not in figures
        }

    @cached_property
    def figures(self) -> list[Span]:
        """Not those that are part of a name or a date."""
        taken = list(self.periods)
        for found in self.names.values():
            taken += [
                number.span()
                for span, names in found.items()
                for _, number in numbers.with_places(self.statement)
                if overlap(number.span(), [span]) and any(number[0] in name for name in names)
            ]
        return [
            number.span()
            for _, number in numbers.with_places(self.statement)
            if not overlap(number.span(), taken)
            and not re.search(r"[A-Za-z]$", self.statement[: number.start("whole")])
        ]

    @cached_property
    def clauses(self) -> Clauses:
        named = [span for found in self.names.values() for span in found]
        return clauses_of(self.statement, [*named, *self.periods, *self.figures])

    def amount(self, figure: Span) -> Amount:
        start, end = figure
        stop = self.clauses.around(figure)[1]
        return Amount(self.statement[:start], self.statement[start:end], self.statement[end:stop])

    def addresses(self, values: Sequence[Span], but: int | None = None) -> list[Address]:
        """One for each value. Values that are words leave out the column that they come from."""
        found = {a: names for a, names in self.names.items() if names and a != but}
        chosen = {axis: self.clauses.attach(values, list(names)) for axis, names in found.items()}
        dates = self.clauses.attach(values, list(self.periods))
        return [
            Address(
                {
                    axis: found[axis][span]
                    for axis in found
                    if (span := chosen[axis][n]) and self._reaches(span, value)
                },
                self._completed(date) if date else Period(),
                self.clauses.compares(value) and (date is None or not self._shares(value, date)),
                self.clauses.text_around(value) if len(values) > 1 else self.statement,
            )
            for n, (value, date) in enumerate(zip(values, dates, strict=True))
        ]

    def sized(self, figure: Span) -> list[Cell]:
        amount = self.amount(figure)
        return [cell for cell in self.cells if has_size(amount, cell)]

    def is_at(self, cell: Cell, address: Address, amount: Amount) -> bool:
        """Whether the statement names this cell for the figure, and no other."""
        return (
            not self.is_elsewhere(cell, address)
            and self._is_named(cell, address, amount)
            and self._is_of_period(cell, address)
            and is_same_measure(cell, address.clause)
            and not is_part_of_total(cell, address.clause)
        )

    def is_elsewhere(self, cell: Cell, address: Address) -> bool:
        """Whether the statement names another row, column or group."""
        own = _names(cell)
        return any(own.get(axis, "") not in names for axis, names in address.names.items())

    @cached_property
    def named(self) -> list[Cell]:
        """The cells that the statement is about, whatever it says of them."""
        if self.figures:
            places = list(zip(self.addresses(self.figures), self.figures, strict=True))
            amounts = {figure: self.amount(figure) for figure in self.figures}
            return [c for c in self.cells if any(self.is_at(c, a, amounts[f]) for a, f in places)]
        said = {axis: set().union(*names.values()) for axis, names in self.names.items() if names}
        by_row = said.keys() - {_HEADERS, _GROUPS}
        return [
            cell
            for cell in self.cells
            if (by_row or (_HEADERS in said and self._key is None))
            and all(_names(cell).get(a) in said[a] for a in said.keys() & {_HEADERS, _GROUPS})
            and (not by_row or self._is_row_among(cell.row, said))
            and (not self.periods or any(p.agrees(period_of(cell)) for p in self.periods.values()))
        ]

    def clauses_on(self, cell: Cell) -> list[str]:
        """Those that name its row or its column, and get the other from their neighbours."""
        found = []
        for axis in (0, _HEADERS):
            said = self.names.get(axis, {})
            for span, address in zip(said, self.addresses(list(said), but=axis), strict=True):
                keys = {a: names for a, names in address.names.items() if a <= 0} | {
                    axis: said[span]
                }
                is_whole = {0, _HEADERS} <= keys.keys() and address.period.agrees(period_of(cell))
                if is_whole and not self.is_elsewhere(cell, replace(address, names=keys)):
                    found.append(self.clauses.text_around(span))
        return found

    def trend(self, cell: Cell) -> int:
        """The direction that the statement gives it. That of a rate of growth is its sign."""
        is_inverted = (
            "than" in self.statement
            and len(self.periods) > 1
            and (list(self.periods.values()) == sorted(self.periods.values()))
        )
        return 0 if is_change(cell) else direction(self.statement) * (-1 if is_inverted else 1)

    def named_in(self, column: int) -> Names:
        return self.names.get(column, {})

    def header_of(self, address: Address) -> frozenset[str]:
        return address.names.get(_HEADERS, frozenset())

    @cached_property
    def _key(self) -> int | None:
        """The column that says what each row is. None where rows are told apart by date alone."""
        words = [words_of(row) for row in self.rows]
        named = (n for own in words for n, text in own.items() if not is_generic(text))
        return min(named, default=None) if not self._has_dated_rows() else None

    def _has_dated_rows(self) -> bool:
        return all(is_generic(row.label) and periods_in(row.label) for row in self.rows) and len(
            {row.label for row in self.rows}
        ) == len(self.rows)

    def _is_row_among(self, row: Row, said: dict[int, set[str]]) -> bool:
        words = words_of(row)
        columns = [self._key] if self._key in said else list(words)
        return any(words.get(n) in said.get(n, ()) for n in columns if n is not None)

    def _reaches(self, name: Span, value: Span) -> bool:
        """In "rose 6% to 4,120" only the first figure is from the column of changes."""
        is_verb = senses(self.statement[name[0] : name[1] + 2]) >= {"growth"}
        return not is_verb or self._shares(name, value)

    def _shares(self, one: Span, other: Span) -> bool:
        return self.clauses.around(one) == self.clauses.around(other)

    def _completed(self, date: Span) -> Period:
        """In "from Q1 to Q2 of 2025" both are of that year."""
        years = {period.year for period in self.periods.values()} - {0}
        return self.periods[date].within(Period(years.pop() if len(years) == 1 else 0))

    def _is_named(self, cell: Cell, address: Address, amount: Amount) -> bool:
        """A unit that no other cell in the row has is as good as the column's name."""
        row = cell.row
        key = "" if self._key is None else words_of(row).get(self._key, "")
        by_row = is_generic(key) or any(axis >= 0 for axis in address.names)
        told = len({needed(header) for header in row.headers[1:]}) > 1
        by_header = _HEADERS in address.names or is_generic(cell.header) or not told
        if by_row and not by_header:
            by_header = [c for c in row.cells if shares_unit(amount, c)] == [cell]
        elif _HEADERS in address.names and not re.search("[$€£¥%]", cell.figure):
            column = (c for c in self.cells if c.header == cell.header and shares_unit(amount, c))
            by_row = by_row or (lists_measures(row) and list(column) == [cell])
        return by_row and by_header and (_GROUPS in address.names or self._needs_no_group(row))

    def _needs_no_group(self, row: Row) -> bool:
        if needed(row.group) <= needed(row.label):
            return True
        is_alone = len({other.group for other in self.rows if other.label == row.label}) == 1
        return is_alone and (needed(row.group) <= _CLASSES or not lists_measures(row))

    def _is_of_period(self, cell: Cell, address: Address) -> bool:
        own, said = period_of(cell), address.period
        if not any(said):
            # A figure without a date is taken for the latest.
            return address.is_baseline or own >= max(map(period_of, self.series(cell)))
        if address.is_baseline and _YEAR_BEFORE.search(address.clause) and said.year:
            said = said._replace(year=said.year - 1)
        elif address.is_baseline and own.year and own < said:
            return True
        if not cell.period:
            return own.agrees(said)
        # A balance at the year's end is that year's, but a quarter's sales are not.
        is_part = own.part[:1] in ("Q", "H") or any(
            (other := period_of(c)).year == own.year and other != own for c in self.series(cell)
        )
        is_same_span = bool(own.part) == bool(said.part) or not (said.part or is_part)
        return own.agrees(said) and is_same_span

    def series(self, cell: Cell) -> list[Cell]:
        """The cells that give the same thing for each period."""
        return self._series[_kind(cell)]

    @cached_property
    def _series(self) -> dict[object, list[Cell]]:
        found = defaultdict(list)
        for cell in self.cells:
            found[_kind(cell)].append(cell)
        return found


def lookups(statement: str, passages: Sequence[Passage]) -> Iterator[Lookup]:
    """One for each table, however many passages it has been cut into."""
    tables: dict[object, list[Row]] = defaultdict(list)
    for passage in passages:
        for row in rows_of(passage):
            tables[passage.source, passage.heading, row.caption, row.headers].append(row)
    for rows in tables.values():
        yield Lookup(numbers.with_own_scales(in_figures(statement)), tuple(rows))


def _apart(statement: str, labels: Names, groups: Names) -> tuple[Names, Names]:
    """Gives words that fit both a row and a group to one of them.

    "Operating income" names no group of "Operating expenses", and "sales of boats" names no row of
    "Total sales".
    """

    def is_inside(one: Span, other: Span) -> bool:
        return other[0] <= one[0] and one[1] <= other[1]

    def is_qualified(span: Span) -> bool:
        gaps = (statement[min(span[1], o[1]) : max(span[0], o[0])] for o in labels if o != span)
        return any(map(_QUALIFYING.fullmatch, gaps))

    groups = {
        span: names
        for span, names in groups.items()
        if not any(is_inside(span, label) and span != label for label in labels)
    }
    return {s: n for s, n in labels.items() if not (s in groups and is_qualified(s))}, groups


def _names(cell: Cell) -> dict[int, str]:
    return {**dict(enumerate(cell.row.texts)), _HEADERS: cell.header, _GROUPS: cell.row.group}


def _kind(cell: Cell) -> object:
    return tuple(needed(name) for name in (cell.row.group, cell.row.label, cell.header))
