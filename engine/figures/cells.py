"""Claims that code cuts from tables. No model reads these cells, so none can slip a column."""

import re
from collections.abc import Sequence
from itertools import product

from engine.evidence.tables.amounts import is_named_loss
from engine.evidence.tables.rows import Cell, rows_of
from engine.figures import say
from engine.figures.amounts import Amount, amount_of
from engine.figures.periods import in_time, is_comparison, is_projected, period_named
from engine.figures.ratios import line_of, lines_asked
from engine.figures.statements import owners, place_of, segment_of, segments, subject_of
from engine.figures.values import Figure
from engine.text.terms import coverage
from engine.values import Assessment, Claim, Evidence, Passage, Stage, Stance, Verdict

# Not certain, since a table's layout can be misread.
_CONFIDENCE = 0.98
_MOST = 60
_NAMED = 0.6


def cell_claims(
    asked: str, passages: Sequence[Passage], language: str, stage: Stage
) -> list[Claim]:
    """For the cells that are asked about. Of those that agree, the latest document's will do."""
    lines = lines_asked(asked)
    cells = [
        cell
        for passage in passages
        for row in rows_of(passage)
        for cell in row.cells
        if amount_of(cell.figure) and (line_of(cell) in lines or _is_named(cell, asked))
        if not is_comparison(cell.period)
    ]
    segment = segments(cells, asked)
    cells = [cell for cell in cells if cell in segment]
    whole = {cell: p for p in passages for cell in cells if p.overlaps(cell.row.quote)}
    owner = owners(cells)
    distinct: dict[object, Cell] = {}
    for cell in sorted(cells, key=recency, reverse=True):
        whose = owner[cell], segment[cell], subject_of(cell)
        distinct.setdefault((*whose, *place_of(cell), amount_of(cell.figure)), cell)
    kept = sorted(
        distinct.values(),
        key=lambda cell: (line_of(cell) not in lines, -coverage(subject_of(cell), asked)),
    )[:_MOST]
    return [
        Claim(
            _sentence(cell, segment[cell], language),
            whole[cell],
            Assessment(
                Verdict.CONFIRMED,
                _CONFIDENCE,
                (Evidence(cell.row.quote, Stance.SUPPORTS, _CONFIDENCE, stage),),
                # It says what one document prints. Where another differs, the report shows both.
                cross_checked=True,
            ),
        )
        for cell in kept
    ]


def figure_of(claim: Claim) -> Figure | None:
    """For a claim that `cell_claims` made, and that nobody has edited."""
    for cell in (cell for quote in claim.support for row in rows_of(quote) for cell in row.cells):
        if not (amount := amount_of(cell.figure)):
            continue
        segment = segment_of(cell) if line_of(cell) else ""
        for named, language in product({"", segment}, say.languages):
            if claim.text == _sentence(cell, named, language):
                return _figure(cell, amount, claim, named)
    return None


def _figure(cell: Cell, amount: Amount, claim: Claim, segment: str) -> Figure:
    measure = cell.names[-1] if line_of(cell) else cell.measure
    period = period_named(cell.period)
    figure = Figure(cell.figure, amount, period, measure, claim, cell=cell, segment=segment)
    # Where a row has both signs, its brackets say which years are the losses.
    is_unsigned = not any(other.figure.startswith("-") for other in cell.row.cells)
    return figure.as_loss() if line_of(cell) and is_named_loss(cell) and is_unsigned else figure


def recency(cell: Cell) -> tuple[tuple[int, int, int], str, int]:
    """A key that sorts later documents last."""
    quote = cell.row.quote
    past = (other.period for other in cell.row.cells if not is_projected(other.period))
    return max(map(in_time, past), default=in_time("")), quote.dated, quote.source


def _is_named(cell: Cell, asked: str) -> bool:
    names = (name for name in (cell.row.label, cell.header) if name != cell.period)
    bare = (re.sub(r"[(（].*|^[Tt]otal ", "", name) for name in names)
    return all(coverage(name, asked) >= _NAMED for name in bare)


def _sentence(cell: Cell, segment: str, language: str) -> str:
    measure = cell.measure
    if segment:
        measure = say(language, "of_owner", measure=cell.names[-1], owner=segment)
    return say(
        language,
        "cell_in_period" if cell.period else "cell",
        measure=measure,
        figure=cell.figure,
        period=period_named(cell.period),
        title=cell.row.quote.title.rstrip("."),
    )
