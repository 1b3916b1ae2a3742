"""A report's table as CSV, with a row for each cell so that each keeps its citation."""

import csv
from collections.abc import Iterator
from io import StringIO

from engine.deliverables.values import Piece
from engine.figures.amounts import amount_of
from engine.sources.ocr_marks import ocr_mark
from engine.values import Claim, Sentence

_HEADERS = ("row", "column", "text", "value", "unit", "standing", "formula", "sources")


def as_csv(table: Piece) -> str:
    # The byte order mark is what makes Excel read it as UTF-8.
    file = StringIO()
    file.write("\ufeff")
    csv.writer(file).writerows([_HEADERS, *_lines(table)])
    return file.getvalue()


def _lines(table: Piece) -> Iterator[list[str]]:
    for name, *cells in table.rows:
        row = " ".join(sentence.text for sentence in name[:1])
        for column, cell in zip(table.columns[1:], cells, strict=True):
            for one in cell:
                standing = "confirmed" if one.passing.states_fact else one.passing.value
                formula = "; ".join(claim.formula for claim in one.claims if claim.formula)
                sources = "; ".join(dict.fromkeys(p for c in one.claims for p in _places(c)))
                yield [
                    *map(_inert, (row, column, one.text)),
                    *_figure(one),
                    standing,
                    *map(_inert, (formula, sources)),
                ]


def _figure(cell: Sentence) -> tuple[str, str]:
    """Its value in full, for a cell that is one figure."""
    is_figure = len(cell.text.split()) <= 4 and not cell.text.endswith((".", "。"))
    if not (cell.passing.states_fact and is_figure and (amount := amount_of(cell.text))):
        return "", ""
    return f"{amount.value:f}", _inert(amount.unit.spelling)


def _places(claim: Claim) -> list[str]:
    return [*(quote.place + ocr_mark(quote) for quote in claim.support), *claim.givens]


def _inert(text: str) -> str:
    """A spreadsheet would run it as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
