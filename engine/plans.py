"""The brief and the plan, as values. As JSON, they are what a person edits."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict

from engine.text.characters import tidy
from engine.text.sentences import one_line
from engine.values import Depth, Level, Stage

MAX_TASKS = 15
MAX_THREADS = 5
MAX_TASKS_PER_THREAD = 3
MAX_ROUNDS = 30
MAX_CLARIFICATIONS = 3
MAX_TOPIC_CHARACTERS = 400
FEWEST_WORDS, MOST_WORDS = 50, 20_000

Line = Annotated[str, AfterValidator(lambda text: one_line(tidy(text)))]


class Need(StrEnum):
    """What kind of answer a task is after."""

    FACTS = "facts"
    DATA = "data"
    VIEWS = "views"
    OPEN = "open"


class Complexity(StrEnum):
    SIMPLE = "simple"
    MODERATE = "moderate"
    COMPLEX = "complex"


class Grade(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class RiskKind(StrEnum):
    UNAVAILABLE_SOURCES = "unavailable_sources"
    CONTRADICTIONS = "contradictions"
    SCOPE_CREEP = "scope_creep"
    DIMINISHING_RETURNS = "diminishing_returns"
    MISTAKEN_IDENTITY = "mistaken_identity"


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Subject(Part):
    name: Line
    distinction: Line
    """What tells it from its namesakes."""
    namesakes: tuple[Line, ...] = ()


class Clarification(Part):
    question: Line
    assumption: Line
    """What holds for as long as nobody answers."""
    answer: Line = ""


class Brief(Part):
    """Its sub-questions are the tasks of the plan's threads."""

    question: Line
    subjects: tuple[Subject, ...]
    in_scope: tuple[Line, ...]
    out_of_scope: tuple[Line, ...]
    givens: tuple[Line, ...] = ()
    criteria: tuple[Line, ...] = ()
    clarifications: tuple[Clarification, ...] = ()
    authority: Line = ""
    """The product or organisation whose own documents should know."""
    deliverable: Line = "answer"
    """One of those in deliverables/kinds.toml."""
    reader: Line = "the person who asked"
    words: int = 600
    outline: tuple[Line, ...] = ()
    """The user's own headings."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(subject.name for subject in self.subjects)

    @property
    def deliverable_name(self) -> str:
        return self.deliverable.replace("_", " ")

    @property
    def assumptions(self) -> tuple[Clarification, ...]:
        return tuple(one for one in self.clarifications if not one.answer)

    @property
    def circumstances(self) -> tuple[str, ...]:
        """All that the user has said about their own case."""
        answers = (f"{c.question} {c.answer}" for c in self.clarifications if c.answer)
        return (*self.givens, *self.criteria, *answers)


class SubQuestion(Part):
    topic: Line
    need: Need
    target: Level


class StagePlan(Part):
    stage: Stage
    source_types: tuple[Line, ...]
    skipped_because: Line = ""
    rounds: int = 0
    cut: int = 0
    """The rounds that it has lost to the session's cap."""


class ThreadPlan(Part):
    tasks: tuple[SubQuestion, ...]
    subjects: tuple[Line, ...]
    aspect: Line
    kind: Line
    priority: int
    """1 is the highest."""
    complexity: Complexity
    rationale: Line
    stages: tuple[StagePlan, ...]

    @property
    def assigned(self) -> frozenset[Stage]:
        return frozenset(stage.stage for stage in self.stages if not stage.skipped_because)

    @property
    def budget(self) -> dict[Stage, int]:
        return {stage.stage: stage.rounds for stage in self.stages if stage.rounds}

    @property
    def rounds(self) -> int:
        return sum(stage.rounds for stage in self.stages)


class Risk(Part):
    kind: RiskKind
    likelihood: Grade
    impact: Grade
    mitigation: Line

    @property
    def label(self) -> str:
        return self.kind.replace("_", " ")


class Plan(Part):
    brief: Brief
    threads: tuple[ThreadPlan, ...]
    risks: tuple[Risk, ...]
    repairs: tuple[Line, ...] = ()
    """What code changed in the LLM's proposal."""

    @property
    def tasks(self) -> tuple[SubQuestion, ...]:
        return tuple(task for thread in self.threads for task in thread.tasks)

    @property
    def rounds(self) -> int:
        return sum(thread.rounds for thread in self.threads)


@dataclass(frozen=True)
class ResearchKind:
    name: str
    cues: tuple[str, ...]
    """Words that mark a question as of this kind."""
    source_types: Mapping[Stage, tuple[str, ...]]


@dataclass(frozen=True)
class Remit:
    """What a session was asked for, beside its goal."""

    depth: Depth
    language: str
    kinds: Mapping[str, ResearchKind]
    """The first is for a question that shows no sign of any."""


@dataclass(frozen=True)
class Earlier:
    """What planning starts from, where it does not start from nothing."""

    sent_back: tuple[str, ...] = ()
    """The topics of a plan that a person refused."""
    feedback: str = ""
    answered: tuple[Clarification, ...] = ()
    edited: Brief | None = None
    """Its brief, if they had changed that."""
    goal: str = ""
    """That of the session which this one follows up."""
    findings: tuple[str, ...] = ()
