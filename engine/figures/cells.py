"""Claims that code cuts from tables. No model reads these cells, so none can slip a column."""

import re
from collections.abc import Sequence

from engine.evidence.tables import Cell, rows_of
from engine.evidence.terms import coverage, terms
from engine.figures import say
from engine.figures.amounts import amount_of
from engine.figures.periods import in_time, period_named
from engine.figures.ratios import line_of, lines_asked
from engine.figures.values import Figure
from engine.values import Assessment, Claim, Evidence, Passage, Stage, Stance, Verdict

# Not certain, since a table's layout can be misread.
_CONFIDENCE = 0.98
_MOST = 60
_NAMED = 0.6
_OF_ANY_REPORT = re.compile(
    r"\.\w{2,4}$|\d+|_|\b(?:10-[KQ]|and|annual|ar|accounts|co|company|consolidated|corp(?:oration)?"
    r"|financial|fiscal|for|form|fy|group|holdings|inc|interim|limited|ltd|of|plc|q|quarterly"
    r"|reports?|results|statements?|the|year)(?![a-z])|年度报告|年报|股份|有限公司|集团|年",
    re.IGNORECASE,
)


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
    ]
    whole = {cell: p for p in passages for cell in cells if p.overlaps(cell.row.quote)}
    owner = owners(cells)
    distinct: dict[object, Cell] = {}
    for cell in sorted(cells, key=recency, reverse=True):
        distinct.setdefault((owner[cell], *place_of(cell), amount_of(cell.figure)), cell)
    kept = sorted(distinct.values(), key=lambda cell: line_of(cell) not in lines)[:_MOST]
    return [
        Claim(
            _sentence(cell, language),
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
        amount = amount_of(cell.figure)
        if amount and claim.text in (_sentence(cell, language) for language in say.languages):
            period = period_named(cell.period)
            return Figure(cell.figure, amount, period, cell.measure, claim, cell=cell)
    return None


def place_of(cell: Cell) -> tuple[str, str]:
    """The same for one line and period, although a company may reword the line."""
    return line_of(cell) or cell.measure.casefold(), period_named(cell.period)


def recency(cell: Cell) -> tuple[tuple[str, int, str], str, int]:
    """A key that sorts later documents last."""
    quote = cell.row.quote
    return max(in_time(other.period) for other in cell.row.cells), quote.dated, quote.source


def owners(cells: Sequence[Cell]) -> dict[Cell, str]:
    """Whose figures each is, going by its document's title. One company's reports share a name."""
    names = {cell: _name_in(cell.row.quote.title) for cell in cells}
    known = sorted({name for name in names.values() if terms(name)}, key=lambda n: (len(n), n))
    short = {name: next(one for one in known if terms(one) <= terms(name)) for name in known}
    only = list(set(short.values()))
    return {
        cell: short.get(name, only[0] if len(only) == 1 else "") for cell, name in names.items()
    }


def _name_in(title: str) -> str:
    bare = _OF_ANY_REPORT.sub(" ", _OF_ANY_REPORT.sub(" ", title))
    return " ".join(re.findall(r"[^\W_]+", bare))


def _is_named(cell: Cell, asked: str) -> bool:
    names = (name for name in (cell.row.label, cell.header) if name != cell.period)
    bare = (re.sub(r"[(（].*|^[Tt]otal ", "", name) for name in names)
    return all(coverage(name, asked) >= _NAMED for name in bare)


def _sentence(cell: Cell, language: str) -> str:
    return say(
        language,
        "cell_in_period" if cell.period else "cell",
        measure=cell.measure,
        figure=cell.figure,
        period=period_named(cell.period),
        title=cell.row.quote.title.rstrip("."),
    )
