"""Tables and charts, which code draws from confirmed figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.deliverables import say
from engine.deliverables.kinds import Slot
from engine.deliverables.material import Material
from engine.deliverables.values import Layout, Piece, label, note, notes, sentences_of, table
from engine.desk import Desk
from engine.evidence.writing.gate import stated, verbatim
from engine.figures.series import Ledger, Series
from engine.figures.values import Figure
from engine.values import Passing, Sentence


def figures(desk: Desk, slot: Slot, material: Material) -> list[Piece]:
    language, heading = desk.ask.language, slot.heading(desk.ask.language)
    pieces = [piece for ledger in material.ledgers for piece in _drawn(ledger, heading)]
    said = stated(sentences_of(material.written))
    unsaid = [verbatim(claim) for claim in material.derived if claim not in said]
    if rest := (*unsaid, *map(note, material.refusals)):
        pieces.append(Piece("" if pieces else slot.heading(language), rest))
    return pieces


def _drawn(ledger: Ledger, heading: str) -> Iterator[Piece]:
    if len(ledger.figures) < 2:
        return
    if ledger.owner:
        heading = say(ledger.language, "figures", heading=heading, owner=ledger.owner)
    lines = list(ledger.lines.values())
    if ledger.ratios:
        yield _table(ledger, heading, ledger.ratios)
        yield from _chart(ledger, ledger.ratios)
    yield _table(ledger, "" if ledger.ratios else heading, lines)
    if not ledger.ratios:
        unit = next(iter(lines[0].figures.values())).amount.unit
        alike = [s for s in lines if all(f.amount.unit == unit for f in s.figures.values())]
        yield from _chart(ledger, alike)
    yield from notes(*_restatements(ledger), *map(note, ledger.refusals))


def _table(ledger: Ledger, heading: str, rows: Sequence[Series], changes: bool = True) -> Piece:
    periods = [period for period in ledger.periods if any(period in row.figures for row in rows)]
    change = [say(ledger.language, "change")] * (changes and any(row.trend for row in rows))
    cells = (
        [
            [label(row.measure)],
            *(_cell(row.figures.get(period)) for period in periods),
            *(_cell(row.trend) for _ in change),
        ]
        for row in rows
    )
    return table(heading, [say(ledger.language, "measure"), *periods, *change], cells)


def _chart(ledger: Ledger, rows: Sequence[Series]) -> Iterator[Piece]:
    if moving := [row for row in rows if len(row.figures) > 1]:
        yield replace(_table(ledger, "", moving, changes=False), layout=Layout.CHART)


def _cell(figure: Figure | None) -> list[Sentence]:
    return (
        [Sentence(figure.written, (figure.claim,), Passing.ADDED)]
        if figure and figure.claim
        else []
    )


def _restatements(ledger: Ledger) -> Iterator[Sentence]:
    for earlier, later in ledger.restated:
        text = say(
            ledger.language,
            "restated",
            measure=later.measure,
            period=later.period,
            later=later.written,
            earlier=earlier.written,
        )
        yield note(text, *filter(None, (later.claim, earlier.claim)))
