"""The words of the product, as values."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from engine.source_code import is_code


class Depth(StrEnum):
    QUICK = "quick"
    BALANCED = "balanced"
    COMPREHENSIVE = "comprehensive"


class Phase(StrEnum):
    PENDING = "pending"
    ANCHORED = "anchored"
    GENERATED = "generated"
    CRITIQUED = "critiqued"
    VERIFIED = "verified"
    SYNTHESIZED = "synthesized"


class StepKind(StrEnum):
    REASONING = "reasoning"
    HYPOTHESIS = "hypothesis"
    OBSERVATION = "observation"
    CRITIQUE = "critique"
    SYNTHESIS = "synthesis"


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    DISPUTED = "disputed"
    UNVERIFIED = "unverified"
    UNCHECKED = "unchecked"


class ClaimKind(StrEnum):
    FACT = "fact"
    FIGURE = "figure"
    REFERENCE = "reference"
    JUDGEMENT = "judgement"
    DERIVED = "derived"


class Level(StrEnum):
    SPECULATIVE = "speculative"
    SUPPORTED = "supported"
    CORROBORATED = "corroborated"
    VERIFIED = "verified"
    CONFLICTED = "conflicted"


class Stage(StrEnum):
    SURVEY = "survey"
    EXTRACT = "extract"
    DIVERSIFY = "diversify"
    VERIFY = "verify"


class Strategy(StrEnum):
    FOLLOW_GAPS = "follow_gaps"
    REWORD = "reword"
    """Other words, every type of source, and a lower bar for what is worth reading."""


class Stop(StrEnum):
    """Why a thread stopped."""

    TARGETS_MET = "targets_met"
    SUBJECTS_ANSWERED = "subjects_answered"
    BUDGET = "budget"
    PLATEAU = "plateau"
    BY_PERSON = "stopped"
    SKIPPED = "skipped"
    FAILED = "failed"


class ConflictState(StrEnum):
    OPEN = "open"
    RESOLVED = "resolved"
    FLAGGED = "flagged"


class Passing(StrEnum):
    """How a sentence got through the report gate."""

    AS_WRITTEN = "as_written"
    REWRITTEN = "rewritten"
    REPLACED = "replaced"
    ADDED = "added"
    """The LLM left its claim out, so code put it in."""
    EXEMPT = "exempt"
    """A transition, which states no fact."""
    LABEL = "label"
    """The name of a table's row, or the question that the next sentences answer."""
    NOTE = "note"
    """Code's own remark."""
    PROPOSED = "proposed"
    OBJECTION = "objection"
    """The critic's, to the proposal before it."""
    UNVERIFIED = "unverified"
    """A person wrote it, and it does not follow from the claims."""

    @property
    def states_fact(self) -> bool:
        return self in (Passing.AS_WRITTEN, Passing.REWRITTEN, Passing.REPLACED, Passing.ADDED)


class Stance(StrEnum):
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"


class Ruling(StrEnum):
    """A person's word on a claim. It stands beside the verdict and never changes it."""

    ACCEPTED = "accepted"
    REJECTED = "rejected"


PATH_SEPARATOR = " › "


class TextKind(StrEnum):
    TEXT = "text"
    CODE = "code"
    NAVIGATION = "navigation"
    """An index, a table of contents or a menu."""


@dataclass(frozen=True)
class Section:
    """A node of a source's heading tree. Its span holds its subsections too."""

    path: tuple[str, ...]
    start: int
    end: int


@dataclass(frozen=True)
class Passage:
    """A span of a stored source: `text` is exactly what stands there from offset `start`."""

    source: int
    title: str
    start: int
    text: str
    heading: str = ""
    """The whole path, such as "Studio plan › Limits"."""
    lead: str = ""
    """A row's caption and headers, or the line that introduces the list which this continues."""
    page: int | None = None
    dated: str = field(default="", compare=False)
    """Its source's own date, if it gives one."""
    kind: TextKind = field(default=TextKind.TEXT, compare=False)
    by_ocr: bool = field(default=False, compare=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def place(self) -> str:
        unit = "line" if is_code(self.title) else "page"
        first, *rest = self.heading.split(PATH_SEPARATOR)
        # A page's title is often its first heading and the name of its site.
        is_title = self.title.startswith(tuple(f"{first} {mark} " for mark in "-–—|·"))
        path = rest if is_title else [first, *rest]
        parts = (self.title, *path, f"{unit} {self.page}" if self.page else "")
        return PATH_SEPARATOR.join(dict.fromkeys(part for part in parts if part))

    @property
    def in_context(self) -> str:
        lead = "" if self.lead in self.text else f"{self.lead} "
        return f"{self.place}. {lead}{self.text}" if self.place else self.text

    @property
    def excerpt(self) -> str:
        line = " ".join(self.text.split())
        return line if len(line) <= 300 else f"{line[:300]}…"

    def overlaps(self, other: "Passage") -> bool:
        return self.source == other.source and self.start < other.end and other.start < self.end

    def cut(self, start: int, end: int) -> "Passage":
        """The part between two offsets into `text`. Every quote is made here."""
        return replace(self, start=self.start + start, text=self.text[start:end])


@dataclass(frozen=True)
class Provenance:
    """Who stands behind a source, by its own metadata."""

    publisher: str
    """The same for any two sources that are not independent."""
    first_hand: bool = False
    """Whether it counts as primary for whatever it says."""
    published: str = ""
    location: str = ""
    kind: str = ""
    name: str = ""
    """The location within its collection, which a report may show."""
    digest: str = ""

    @property
    def is_page(self) -> bool:
        return self.location.startswith(("http://", "https://"))


@dataclass(frozen=True)
class Evidence:
    quote: Passage
    stance: Stance
    confidence: float = 0.0
    """That this source supports the claim."""
    stage: Stage = Stage.SURVEY
    primary: bool = False


@dataclass(frozen=True)
class Conflict:
    """Two sources that disagree about a claim."""

    supporting: Passage
    opposing: Passage
    state: ConflictState = ConflictState.OPEN
    prevails: Stance | None = None
    reason: str = ""
    decided_by: str = ""
    id: int | None = None

    @property
    def stands(self) -> bool:
        return self.prevails is not Stance.SUPPORTS

    def repeats(self, other: "Conflict") -> bool:
        return self.supporting.overlaps(other.supporting) and self.opposing.overlaps(other.opposing)

    def mirrors(self, other: "Conflict") -> bool:
        return self.supporting.overlaps(other.opposing) and self.opposing.overlaps(other.supporting)


@dataclass(frozen=True)
class Assessment:
    """What the evidence makes of a statement."""

    verdict: Verdict
    confidence: float = 0.0
    """The probability that the evidence supports the statement."""
    evidence: tuple[Evidence, ...] = ()
    reason: str = ""
    outage: bool = False
    """Unchecked only because the judge could not be reached."""
    filtered: bool = False
    """Unchecked because the provider's content filter refused the judge's prompt."""
    calibrated: bool = False
    conflicts: tuple[Conflict, ...] = ()
    cross_checked: bool = False
    """Whether other sources have been searched for support and for opposition."""
    recalled: int | None = None
    """The earlier claim whose verification this is."""

    def found_in(self, stage: Stage) -> "Assessment":
        return replace(self, evidence=tuple(replace(e, stage=stage) for e in self.evidence))

    def quotes(self, stance: Stance) -> list[Passage]:
        return [evidence.quote for evidence in self.evidence if evidence.stance is stance]


@dataclass(frozen=True)
class Claim:
    text: str
    cited: Passage | None
    assessment: Assessment
    id: int | None = None
    ruling: Ruling | None = None
    ruled_by: str = ""
    relevant: bool = True
    """Whether it bears on the question that it was drafted for."""
    formula: str = ""
    """For a derived claim, how code worked it out from its `inputs` and the user's `givens`."""
    inputs: tuple["Claim", ...] = ()
    givens: tuple[str, ...] = ()

    @property
    def confirmed(self) -> bool:
        return self.assessment.verdict is Verdict.CONFIRMED

    @property
    def rejected(self) -> bool:
        return self.ruling is Ruling.REJECTED

    @property
    def usable(self) -> bool:
        """Whether the report may state it as fact."""
        return self.confirmed and not self.rejected and all(one.usable for one in self.inputs)

    @property
    def support(self) -> list[Passage]:
        return self.assessment.quotes(Stance.SUPPORTS)


@dataclass(frozen=True)
class Sentence:
    """A sentence of the report, with the confirmed claims that it follows from."""

    text: str
    claims: tuple[Claim, ...]
    passing: Passing = Passing.AS_WRITTEN
    givens: tuple[str, ...] = ()
    """What the user has said that a proposal rests on."""
    row: int = 0
    column: int = 0

    @property
    def is_proposal(self) -> bool:
        return self.passing is Passing.PROPOSED

    def at(self, row: int, column: int = 0) -> "Sentence":
        return replace(self, row=row, column=column)


@dataclass(frozen=True)
class Round:
    stage: Stage = Stage.SURVEY
    source_types: tuple[str, ...] = ()
    strategy: Strategy = Strategy.FOLLOW_GAPS
    opens_stage: bool = True


@dataclass(frozen=True)
class Anchor:
    """A task's question, tied to who should know."""

    authorities: tuple[str, ...]
    question: str
    queries: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    """To search in: the question's, and any other of the authorities or of the library."""


@dataclass(frozen=True)
class Question:
    """A task as the phases see it."""

    goal: str
    topic: str
    anchor: Anchor
    thread: tuple[str, ...] = ()
    """The topics of its thread, its own included."""
    id: int = 0
    target: Level = Level.SUPPORTED
    subjects: tuple[str, ...] = ()
    """Those of its thread's subjects that it asks about."""
    told_apart: tuple[str, ...] = ()
    """For each of them that has a namesake, which one is meant."""
    out_of_scope: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    """Names that go without saying in a library on the subject, but not on the web."""

    @property
    def authority(self) -> str:
        return " ".join(self.anchor.authorities)


@dataclass(frozen=True)
class Draft:
    read: tuple[Passage, ...] = ()
    claims: tuple[Claim, ...] = ()
    gaps: tuple[str, ...] = ()
    """Questions that the claims leave open."""

    def __add__(self, more: "Draft") -> "Draft":
        read = tuple(dict.fromkeys(self.read + more.read))
        return Draft(read, self.claims + more.claims, self.gaps + more.gaps)


@dataclass(frozen=True)
class Namesake:
    """A source that is about something else of the same name as a subject."""

    source: int
    subject: str
    sign: str
    """The words in it that show this."""
