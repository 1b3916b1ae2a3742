from sessions_app.models.accounts import LocalAccount
from sessions_app.models.findings import Citation, Claim, Evidence, Gap, Reading, Sentence, Weakness
from sessions_app.models.library import Collection, LibraryFile, Passage, Source, Upload
from sessions_app.models.session import (
    ACTIVE,
    UNFINISHED,
    Checkpoint,
    Session,
    Status,
    Task,
    Thread,
)
from sessions_app.models.work import (
    Event,
    EventKind,
    Job,
    JobState,
    LLMCall,
    Runner,
    SearchCall,
    Step,
)

__all__ = [
    "ACTIVE",
    "UNFINISHED",
    "Checkpoint",
    "Citation",
    "Claim",
    "Collection",
    "Event",
    "EventKind",
    "Evidence",
    "Gap",
    "Job",
    "JobState",
    "LLMCall",
    "LibraryFile",
    "LocalAccount",
    "Passage",
    "Reading",
    "Runner",
    "SearchCall",
    "Sentence",
    "Session",
    "Source",
    "Status",
    "Step",
    "Task",
    "Thread",
    "Upload",
    "Weakness",
]
