"""A figure, and where it comes from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.evidence.tables.rows import Cell
from engine.figures.amounts import MONEY, Amount, amounts_in
from engine.figures.periods import period_in
from engine.values import Claim

_AS_LOSS = (
    r"(?:\b(?:deficit|loss(?:es)?)(?: (?:in|for) \w+)? (?:of|was|were)|\blost|亏损[了为达]?) ?"
    r"(?:about |约)?{0}|{0} (?:\w+ )?(?:deficit|loss)\b"
)


@dataclass(frozen=True)
class Figure:
    written: str
    amount: Amount
    period: str = ""
    measure: str = ""
    """Empty in prose, where the whole sentence says what it is."""
    claim: Claim | None = None
    given: str = ""
    cell: Cell | None = None
    segment: str = ""
    """The part of a company that a cell is for, where its document has several."""

    def as_loss(self) -> "Figure":
        """A loss is below zero, whether or not it is printed so."""
        if self.amount.value <= 0:
            return self
        amount = replace(self.amount, value=-self.amount.value)
        return replace(self, written=f"-{self.written}", amount=amount)

    def as_size(self) -> "Figure":
        amount = replace(self.amount, value=abs(self.amount.value))
        return replace(self, written=self.written.removeprefix("-"), amount=amount)

    @property
    def source(self) -> int | None:
        return self.cell.row.quote.source if self.cell else None

    @property
    def context(self) -> str:
        return self.claim.text if self.claim else self.given


def figures_in(said: Claim | str) -> Iterator[Figure]:
    """Those of a claim in prose, or of something that the user has said."""
    claim, given = (said, "") if isinstance(said, Claim) else (None, said)
    text = claim.text if claim else given
    period = period_in(text)
    for written, amount in amounts_in(text):
        figure = Figure(written, amount, period, claim=claim, given=given)
        is_loss = re.search(_AS_LOSS.format(re.escape(written)), text, re.IGNORECASE)
        yield figure.as_loss() if is_loss and amount.unit in MONEY else figure
