"""A figure, and where it comes from."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.evidence.tables import Cell
from engine.figures.amounts import Amount, amounts_in
from engine.figures.periods import period_in
from engine.values import Claim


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
    for written, amount in amounts_in(text):
        yield Figure(written, amount, period_in(text), claim=claim, given=given)
