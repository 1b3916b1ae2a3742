"""Deliberation, as values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from statistics import fmean

from engine.plans import Grade
from engine.values import Claim, Draft, StepKind, Verdict

REMEMBERED = "Remembered "
"""Begins each step that quotes a user's memory."""


class Dimension(StrEnum):
    COHERENCE = "coherence"
    ASSUMPTIONS = "assumptions"
    COVERAGE = "coverage"
    EDGE_CASES = "edge_cases"
    QUALITY = "quality"
    GOOD_PRACTICE = "good_practice"


class Remark(StrEnum):
    ISSUE = "issue"
    SUGGESTION = "suggestion"
    UNCERTAINTY = "uncertainty"
    MISSING = "missing"
    ALTERNATIVE = "alternative"


class Tool(StrEnum):
    GENERAL = "general"
    CODE = "code"
    DOCS = "docs"
    ACADEMIC = "academic"


class Urgency(StrEnum):
    BLOCKING = "blocking"
    HELPFUL = "helpful"
    OPTIONAL = "optional"


class Want(StrEnum):
    RESEARCH = "research"
    CODE_CONTEXT = "code_context"
    OUTSIDE_VALIDATION = "outside_validation"


@dataclass(frozen=True)
class Weakness:
    """What a critic, a thought or a person raises: a lead to check, never a fact."""

    text: str
    query: str
    from_person: bool = False
    remark: Remark = Remark.ISSUE
    tool: Tool = Tool.GENERAL
    urgency: Urgency = Urgency.HELPFUL
    is_private: bool = False
    """It comes from documents of another session, so its words must not go to the web, nor to
    those with whom this session is shared."""
    step: int | None = field(default=None, compare=False)

    @property
    def public_query(self) -> str:
        return "a remembered finding" if self.is_private else self.query


@dataclass(frozen=True)
class Critique:
    scores: Mapping[Dimension, float] = field(default_factory=dict)
    """From 0 to 1. Empty where the draft could not be scored."""
    weaknesses: tuple[Weakness, ...] = ()
    mended: tuple[Weakness, ...] = ()
    """Earlier ones that the draft no longer has."""
    wants: tuple[Want, ...] = ()

    @property
    def quality(self) -> float:
        return fmean(self.scores.values()) if self.scores else 0.0


@dataclass(frozen=True)
class Thought:
    """A stored thinking step."""

    id: int
    kind: StepKind
    text: str


@dataclass(frozen=True)
class Mind:
    """What a task's earlier cycles leave to the next."""

    turn: int = 0
    thoughts: tuple[Thought, ...] = ()
    open: tuple[Weakness, ...] = ()
    tried: tuple[str, ...] = ()
    """The queries that have been searched for, out of the allowance."""
    challenges: tuple[Weakness, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """Of one cycle."""

    added: Draft
    critique: Critique
    closed: tuple[Weakness, ...]
    tried: tuple[str, ...]
    retrievals: int = 0
    """Of code context and memories."""


class Remembered(StrEnum):
    FINDING = "finding"
    DECISION = "decision"
    PREFERENCE = "preference"


@dataclass(frozen=True)
class Memory:
    kind: Remembered
    text: str
    day: date
    source: str


@dataclass(frozen=True)
class Branch:
    """One way of settling a design or a choice."""

    approach: str
    pros: tuple[Claim, ...] = ()
    cons: tuple[Claim, ...] = ()
    figures: tuple[Claim, ...] = ()
    """On its performance."""
    complexity: Grade | None = None
    performance: Grade | None = None
    refined: bool = False
    error: str = ""

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (*self.pros, *self.cons, *self.figures)


@dataclass(frozen=True)
class Exploration:
    branches: tuple[Branch, ...]
    hybrid: str = ""
    hybrid_basis: tuple[Claim, ...] = ()


class Trigger(StrEnum):
    """Why a council convenes."""

    ASKED = "asked"
    LOW_CONFIDENCE = "low_confidence"
    CONTRADICTION = "contradiction"
    RIVAL_SCHOOLS = "rival_schools"


@dataclass(frozen=True)
class Position:
    expert: str
    opening: str
    """Empty where it gave none that the evidence could be checked against."""
    claims: tuple[Claim, ...] = ()
    """Those that it says it rests on."""
    rebuttal: str = ""
    verdict: Verdict = Verdict.UNVERIFIED
    """On its opening, from all the experts' evidence."""


@dataclass(frozen=True)
class Disagreement:
    point: str
    settled_by: str


@dataclass(frozen=True)
class Debate:
    positions: tuple[Position, ...] = ()
    agreements: tuple[str, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()
