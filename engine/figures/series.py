"""One owner's figures over time, with the ratios and trends that code draws from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from engine.evidence.tables.amounts import is_named_loss
from engine.figures import say
from engine.figures.amounts import MONEY, PERCENT, could_be_same
from engine.figures.cells import figure_of, recency
from engine.figures.formulas import Incalculable, Operation, Result, evaluate, written
from engine.figures.periods import in_order, is_projected, length_of
from engine.figures.ratios import Ratio, line_of, ratios_asked
from engine.figures.statements import owners, place_of, segments, subject_of
from engine.figures.values import Figure
from engine.values import Claim

_MOST_TRENDS = 4


@dataclass
class Series:
    measure: str
    figures: dict[str, Figure] = field(default_factory=dict)
    """By period."""
    trend: Figure | None = None


@dataclass
class Ledger:
    owner: str
    """Empty where there is only one."""
    language: str
    lines: dict[str, Series] = field(default_factory=dict)
    ratios: list[Series] = field(default_factory=list)
    restated: list[tuple[Figure, Figure]] = field(default_factory=list)
    """What one document gave, and what a later one has put in its place."""
    aside: list[Figure] = field(default_factory=list)
    """Those that another of the same line stands for, such as a segment's or a rounded one."""
    refusals: list[str] = field(default_factory=list)

    @property
    def periods(self) -> list[str]:
        return in_order(period for series in self.lines.values() for period in series.figures)

    @property
    def series(self) -> list[Series]:
        return [*self.lines.values(), *self.ratios]

    @property
    def figures(self) -> list[Figure]:
        return [figure for series in self.series for figure in series.figures.values()]

    @property
    def trends(self) -> list[Claim]:
        """What it all comes to. A ratio that is known for one period stands for itself."""
        lone = (next(iter(one.figures.values())) for one in self.ratios if len(one.figures) == 1)
        figures = [*(series.trend for series in self.series), *lone]
        return [figure.claim for figure in figures if figure and figure.claim]

    def named(self, measure: str) -> str:
        phrase = say(self.language, "of_owner", measure=measure, owner=self.owner)
        return phrase if self.owner else measure


def ledgers(question: str, claims: Iterable[Claim], language: str) -> list[Ledger]:
    cells = {f.cell: f for f in map(figure_of, claims) if f and f.cell and f.period}
    cells = {cell: _with_currency(figure, cells.values()) for cell, figure in cells.items()}
    part = {cell: subject_of(cell) or figure.segment for cell, figure in cells.items()}
    owner = {cell: part[cell] or name for cell, name in owners(list(cells)).items()}
    # Claims come from several readings, and one of them may have seen only a segment's table.
    used = segments(cell for cell, figure in cells.items() if not figure.segment)
    several = len(set(owner.values())) > 1
    found: dict[str, Ledger] = {}
    # The latest document first, each in its own order.
    for cell in sorted(sorted(cells, key=lambda c: c.row.quote.start), key=recency, reverse=True):
        figure, name = cells[cell], owner[cell] if several else part[cell]
        ledger = found.setdefault(owner[cell], Ledger(name, language))
        if cell in used or figure.segment:
            _enter(ledger, place_of(cell)[0], figure)
        else:
            ledger.aside.append(figure)
    for ledger in found.values():
        worked = (_ratio(ledger, ratio) for ratio in ratios_asked(question))
        ledger.ratios = [series for series in worked if series.figures]
        for series in ledger.ratios or list(ledger.lines.values())[:_MOST_TRENDS]:
            series.trend = _trend(ledger, series)
    return list(found.values())


def _enter(ledger: Ledger, line: str, figure: Figure) -> None:
    series = ledger.lines.setdefault(line, Series(figure.measure))
    standing = series.figures.setdefault(figure.period, figure)
    if standing is figure:
        return
    if could_be_same(standing.written, figure.written):
        ledger.aside.append(figure)
    elif standing.source != figure.source:
        ledger.restated.append((figure, standing))


def _with_currency(figure: Figure, others: Iterable[Figure]) -> Figure:
    """A statement prints its currency only on its first row and on its totals."""
    beside = {
        other.amount.unit
        for other in others
        if (other.source, other.amount.scale) == (figure.source, figure.amount.scale)
    } & MONEY
    if figure.amount.unit or len(beside) != 1 or not (figure.cell and line_of(figure.cell)):
        return figure
    amount = replace(figure.amount, unit=beside.pop())
    return replace(figure, amount=amount, written=str(amount))


def _ratio(ledger: Ledger, ratio: Ratio) -> Series:
    language = ledger.language
    series = Series(ratio.name.get(language, ratio.name["en"]))
    name = ledger.named(series.measure)
    for period in in_order(p for line in ratio.lines for p in _figures(ledger, line)):
        try:
            result = _share(ledger, ratio, period)
        except Incalculable as refusal:
            if series.figures or refusal.phrase != "unread":  # one line may start before another
                ledger.refusals.append(refusal.message(f"{name}, {period},", language))
            continue
        text = say(language, "result_in_period", measure=name, figure=result.amount, period=period)
        series.figures[period] = result.as_figure(series.measure, text, language)
    return series


def _figures(ledger: Ledger, line: str) -> dict[str, Figure]:
    return ledger.lines[line].figures if line in ledger.lines else {}


def _share(ledger: Ledger, ratio: Ratio, period: str) -> Result:
    whole, part, less = (
        _figures(ledger, line).get(period) for line in (ratio.whole, ratio.part, ratio.less)
    )
    if whole and (own := part or less):
        # A line that only an earlier document gives goes with that document's own revenue.
        earlier = (old for old, new in ledger.restated if new is whole)
        whole = next((old for old in earlier if old.source == own.source), whole)
    if whole and part:
        if part.amount.value > whole.amount.value > 0:
            raise Incalculable("exceeds", one=part.written, other=whole.written)
        return evaluate(Operation.SHARE, [part, whole])
    if not (whole and less):
        raise Incalculable("unread")
    # Some statements bracket their costs, and others do not.
    is_negative = less.amount.value < 0
    rest = evaluate(Operation.SUM if is_negative else Operation.DIFFERENCE, [whole, less])
    share = evaluate(Operation.SHARE, [replace(whole, amount=rest.amount), whole])
    return replace(rest, amount=share.amount, pattern=f"({rest.pattern}) ÷ {{0}}")


def _trend(ledger: Ledger, series: Series) -> Figure | None:
    ends = _ends([series.figures[period] for period in ledger.periods if period in series.figures])
    if not ends:
        return None
    if all(one.cell and is_named_loss(one.cell) and one.amount.value < 0 for one in ends):
        ends = [one.as_size() for one in ends]  # a loss that shrinks has fallen
    (first, last), language, name = ends, ledger.language, ledger.named(series.measure)
    grows = first.amount.unit != PERCENT and min(first.amount.value, last.amount.value) > 0
    try:
        result = evaluate(Operation.GROWTH if grows else Operation.CHANGE, ends)
    except Incalculable as refusal:
        ledger.refusals.append(refusal.message(name, language))
        return None
    change = result.amount
    text = say(
        language,
        "held" if first.written == last.written else "rose" if change.value > 0 else "fell",
        measure=name,
        first=first.written,
        since=first.period,
        last=last.written,
        until=last.period,
        change=written(replace(change, value=abs(change.value)), language),
    )
    return result.as_figure(series.measure, text, language)


def _ends(figures: Sequence[Figure]) -> list[Figure]:
    """The first and the last of one length. A forecast is no part of how things went."""
    past = [one for one in figures if not is_projected(one.period)]
    runs = (list(run) for _, run in groupby(past, lambda one: length_of(one.period)))
    return next(([run[0], run[-1]] for run in runs if len(run) > 1), [])
