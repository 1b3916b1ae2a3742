"""What a report is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from engine.deliverables.values import Piece
from engine.plans import Clarification
from engine.rules.levels import Standing
from engine.thinking.values import Debate, Exploration
from engine.values import Claim, Sentence
from engine.web.bounds import Bounds
from engine.web.values import Form, SourceKind
from engine.works.values import Lookup


@dataclass(frozen=True)
class Section:
    topic: str
    authorities: tuple[str, ...]
    confidence: float
    sentences: tuple[Sentence, ...]
    claims: tuple[Claim, ...]
    error: str = ""
    standing: Standing | None = None
    meets_target: bool = True
    finished: bool = True
    skipped_by: str = ""
    exploration: Exploration | None = None
    debate: Debate | None = None


@dataclass(frozen=True)
class Origin:
    """A source, by its own metadata."""

    location: str
    """A web address, or a name within its collection."""
    read_on: date
    page_starts: tuple[int, ...] = ()
    published: str = ""
    author: str = ""
    kind: SourceKind | None = None
    form: Form = Form.WHOLE
    ocr_pages: tuple[int, ...] = ()


@dataclass(frozen=True)
class Findings:
    goal: str
    language: str
    pieces: tuple[Piece, ...]
    sections: tuple[Section, ...]
    origins: Mapping[int, Origin]
    unread: tuple[tuple[str, str], ...] = ()
    """Each file, page or search service, and the cause."""
    left_out: tuple[str, ...] = ()
    """Lines on what was kept private on purpose, which is no failure."""
    gaps: tuple[str, ...] = ()
    documents: int = 1
    """How many could be searched."""
    absent_words: tuple[str, ...] = ()
    words: int = 0
    """The length that was aimed at. It is 0 once a person has revised the report."""
    translations: Mapping[str, str] = field(default_factory=dict)
    """By the quote's text."""
    llm: str = ""
    automatic: tuple[bool, ...] = ()
    """For each checkpoint, whether auto mode passed it."""
    assumptions: tuple[Clarification, ...] = ()
    unanswered_subjects: tuple[str, ...] = ()
    namesakes: tuple[tuple[str, str, str], ...] = ()
    """Each source's title, the subject whose name it shares, and the words that show it."""
    private_namesakes: int = 0
    """How many more were set aside, which this reader may not know by name."""
    cap: tuple[str, float] | None = None
    """The unit and the size of the cap that cut the session short."""
    skills: tuple[str, ...] = ()
    """Those that the domain offers as next steps."""
    on_the_web: bool = False
    bounds: Bounds = field(default_factory=Bounds)
    lacks_general_search: bool = False
    works: tuple[tuple[str, Lookup], ...] = ()
    """Each work that a claim or an anchor names, and what the registries said."""

    @property
    def missed(self) -> list[Section]:
        return [s for s in self.sections if not s.meets_target and not s.skipped_by]

    @property
    def claims(self) -> list[Claim]:
        """Each text once, and as confirmed if any task confirmed it."""
        claims = (claim for section in self.sections for claim in section.claims)
        return list({c.text: c for c in sorted(claims, key=lambda c: c.confirmed)}.values())

    @property
    def doubtful(self) -> list[Claim]:
        return [c for c in self.claims if not c.confirmed and not c.rejected]

    @property
    def conflicted(self) -> bool:
        """Whether sources disagree somewhere, and nobody has decided between them."""
        return any(not c.prevails for claim in self.doubtful for c in claim.assessment.conflicts)

    @property
    def rejected(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.rejected]
