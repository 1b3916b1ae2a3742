from sessions_app.models.accounts import LocalAccount, Token
from sessions_app.models.audit import Reference
from sessions_app.models.brief import Brief, Clarification, ParkedQuestion, Risk, Subject
from sessions_app.models.findings import (
    Claim,
    Conflict,
    Entry,
    Evidence,
    Gap,
    Reading,
    Weakness,
)
from sessions_app.models.library import Collection, LibraryFile, Passage, Source, Upload
from sessions_app.models.preferences import Preferences
from sessions_app.models.reports import Citation, Piece, Rework, Sentence, Translation, Version
from sessions_app.models.session import ACTIVE, UNFINISHED, Checkpoint, Session, Status
from sessions_app.models.thinking import Branch, CouncilDebate, Cycle, Memory, Position
from sessions_app.models.threads import Namesake, Round, Task, Thread, ThreadStage
from sessions_app.models.web import Cached, NamedWork, Trouble, Visit
from sessions_app.models.work import (
    Event,
    EventKind,
    Job,
    JobState,
    LLMCall,
    Reservation,
    Runner,
    SearchCall,
    Step,
)

__all__ = [
    "ACTIVE",
    "UNFINISHED",
    "Branch",
    "Brief",
    "Cached",
    "Checkpoint",
    "Citation",
    "Claim",
    "Clarification",
    "Collection",
    "Conflict",
    "CouncilDebate",
    "Cycle",
    "Entry",
    "Event",
    "EventKind",
    "Evidence",
    "Gap",
    "Job",
    "JobState",
    "LLMCall",
    "LibraryFile",
    "LocalAccount",
    "Memory",
    "NamedWork",
    "Namesake",
    "ParkedQuestion",
    "Passage",
    "Piece",
    "Position",
    "Preferences",
    "Reading",
    "Reference",
    "Reservation",
    "Rework",
    "Risk",
    "Round",
    "Runner",
    "SearchCall",
    "Sentence",
    "Session",
    "Source",
    "Status",
    "Step",
    "Subject",
    "Task",
    "Thread",
    "ThreadStage",
    "Token",
    "Translation",
    "Trouble",
    "Upload",
    "Version",
    "Visit",
    "Weakness",
]
