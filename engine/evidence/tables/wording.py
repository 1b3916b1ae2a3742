"""A table's cells as English sentences, which is the form that entailment models have learnt."""

from engine.evidence.tables.amounts import is_loss, is_outlay
from engine.evidence.tables.meaning import NO, YES, lists_measures
from engine.evidence.tables.notes import bare
from engine.evidence.tables.rows import Cell


def sentence_of(cell: Cell) -> str:
    row = cell.row
    measure, subject = (row.label, cell.header) if lists_measures(row) else (cell.header, row.label)
    measure, subject, group = (
        "" if name == cell.period else bare(name) for name in (measure, subject, row.group)
    )
    if not measure:
        measure, subject = subject, ""
    when = f" in {cell.period}" if cell.period else ""
    if subject and (YES.fullmatch(cell.text) or NO.fullmatch(cell.text)):
        has = "has" if YES.fullmatch(cell.text) else "does not have"
        return f"{subject} {has} {group} {measure}{when}.".replace("  ", " ")
    what = " ".join(filter(None, (group, measure, subject and f"for {subject}"))) or "It"
    return f"{what} {'was' if when else 'is'} {_value(cell)}{when}."


def _value(cell: Cell) -> str:
    size = cell.figure.lstrip("-")
    if cell.figure and is_loss(cell):
        return f"a loss of {size}"
    return size if size and is_outlay(cell) else cell.figure or cell.text
