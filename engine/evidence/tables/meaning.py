"""What a table's cell is a value of: its period, its measure and the words of its row."""

import re

from engine.evidence.tables.amounts import is_change
from engine.evidence.tables.rows import Cell, Row
from engine.text.glossary import LISTED, senses
from engine.text.headings import put_day_first, with_whole_dates
from engine.text.periods import Period, periods_in

YES = re.compile(r"yes|y|true|[✓✔√是有]|支持|included|supported", re.IGNORECASE)
NO = re.compile(r"no|n|false|[✗✘×否无]|不支持|not (?:included|supported)", re.IGNORECASE)

# A statement that has one of these is about something else than a row that lacks it.
_MEASURES = senses("revenue profit cost margin dividend asset liability debt equity tax per share")
_QUALIFIERS = senses("adjusted basic deferred diluted financing free gross investing operating")
_TOTAL = senses("total")
_RESULTS = senses("revenue profit")
_LISTS_MEASURES = re.compile(
    r"|.*(?:\b(?:feature|indicator|item|measure|metric|parameter|spec\w*)s?\b|illions?\b|thousands"
    r"|[$€£¥]|项目|指标).*",
    re.IGNORECASE,
)
_RANK = re.compile(r"#?\d{1,3}\.?")


def period_of(cell: Cell) -> Period:
    """Its own, completed by its table's. Its document's counts only if it has neither."""
    row, period = cell.row, Period()
    own = with_whole_dates(cell.period, put_day_first(row.headers))
    notes = [own, row.group, row.headers[0], row.caption, row.quote.heading]
    if not cell.period:
        dated = [other for other in row.cells if other.period]
        if dated and is_change(cell):
            return max(map(period_of, dated))
        notes += [row.label, row.quote.title]
    for note in notes:
        if len(found := list(periods_in(note).values())) == 1 or (found and note == own):
            period = period.within(found[0])
    return period


def lists_measures(row: Row) -> bool:
    """Whether its label says what is measured, and not of what."""
    return bool(_LISTS_MEASURES.fullmatch(row.headers[0]) or senses(row.label) & _MEASURES)


def words_of(row: Row) -> dict[int, str]:
    figures = {cell.text for cell in row.cells if cell.figure}
    return {
        column: text
        for column, text in enumerate(row.texts)
        if text not in figures
        and not (YES.fullmatch(text) or NO.fullmatch(text))
        and not (_RANK.fullmatch(text) and row.headers[0].lower() in ("", "#", "no.", "rank"))
    }


def is_same_measure(cell: Cell, clause: str) -> bool:
    """A table may have been cut before the row for "adjusted revenue" or "cost of revenue"."""
    row, said = cell.row, senses(clause)
    own = senses(f"{row.group} {row.label} {cell.header}")
    around = senses(f"{row.headers[0]} {row.caption} {row.quote.heading}")
    if own & _MEASURES:
        return said & _MEASURES <= own and said & _QUALIFIERS <= own | around
    return not around & _RESULTS or said & _RESULTS <= around


def is_part_of_total(cell: Cell, clause: str) -> bool:
    """A total needs no name, so a part that the table lacks must not be taken for it."""
    row = cell.row
    if not any(senses(name) == _TOTAL for name in (row.label, cell.header)):
        return False
    known = senses(f"{row.quote.place} {row.caption} {row.group} {row.label} {cell.header}")
    return bool((senses(clause) & LISTED) - known - _TOTAL)
