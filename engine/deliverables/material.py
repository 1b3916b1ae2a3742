"""What a report is written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.deliverables.values import Piece
from engine.figures.series import Ledger
from engine.plans import Brief
from engine.rules.sharing import interleaved
from engine.values import Claim, Sentence


@dataclass(frozen=True)
class Material:
    brief: Brief
    goal: str
    sections: Mapping[str, Sequence[Claim]]
    """By topic, all that may be stated."""
    prose: Sequence[Sentence] = ()
    """The tasks' conclusions, which have passed the gate."""
    ledgers: Sequence[Ledger] = ()
    calculated: Sequence[Claim] = ()
    refusals: Sequence[str] = ()
    written: Sequence[Piece] = ()
    """The report so far."""

    @property
    def derived(self) -> list[Claim]:
        """Those that sum the figures up."""
        return [*(claim for ledger in self.ledgers for claim in ledger.trends), *self.calculated]

    @property
    def claims(self) -> list[Claim]:
        """Each task's first, then each one's second, so that a cut leaves none out."""
        return [*self.derived, *interleaved(self.sections.values())]

    @property
    def question(self) -> str:
        unsaid = [said for said in self.brief.circumstances if said not in self.brief.question]
        return " ".join([self.brief.question, *unsaid])
