from sessions_app.models.accounts import LocalAccount, Token
from sessions_app.models.audit import Reference
from sessions_app.models.brief import Brief, Clarification, ParkedQuestion, Risk, Subject
from sessions_app.models.findings import (
    Citation,
    Claim,
    Conflict,
    Entry,
    Evidence,
    Gap,
    Reading,
    Sentence,
    Weakness,
)
from sessions_app.models.library import Collection, LibraryFile, Passage, Source, Upload
from sessions_app.models.preferences import Preferences
from sessions_app.models.session import ACTIVE, UNFINISHED, Checkpoint, Session, Status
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
    "Brief",
    "Cached",
    "Checkpoint",
    "Citation",
    "Claim",
    "Clarification",
    "Collection",
    "Conflict",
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
    "NamedWork",
    "Namesake",
    "ParkedQuestion",
    "Passage",
    "Preferences",
    "Reading",
    "Reference",
    "Reservation",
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
    "Trouble",
    "Upload",
    "Visit",
    "Weakness",
]
