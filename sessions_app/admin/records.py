"""Plans, evidence and history, which nobody changes here. Columns, then filters, then search."""

from sessions_app import models as m
from sessions_app.admin.base import inline, show

# Plans
show(
    m.Brief,
    "question session deliverable approved_at",
    "deliverable",
    "question session__id",
    inlines=[
        inline(m.Subject, "name distinction"),
        inline(m.Clarification, "question answer"),
        inline(m.Risk, "kind likelihood impact mitigation"),
    ],
)
show(m.Subject, "name distinction", search="name")
show(m.Clarification, "question answer", search="question")
show(m.Risk, "kind likelihood impact mitigation", "kind likelihood impact")
show(m.ParkedQuestion, "excerpt session follow_up", search="text session__id")
show(
    m.Thread,
    "aspect session kind rounds_used round_budget stop_reason",
    "kind stop_reason",
    "session__id aspect",
    inlines=[
        inline(m.ThreadStage, "stage rounds source_types skipped_because"),
        inline(m.Round, "turn stage strategy found"),
    ],
)
show(m.ThreadStage, "stage thread rounds skipped_because", "stage", "thread__session__id")
show(m.Round, "id thread turn stage strategy found", "stage strategy", "thread__session__id")
show(
    m.Task,
    "topic session phase level target confidence stop_reason",
    "phase level stop_reason skipped",
    "session__id topic",
    inlines=[
        inline(m.Claim, "text verdict confidence ruling"),
        inline(m.Cycle, "number before after quality tokens"),
        inline(m.Weakness, "text remark closed"),
    ],
)

# Evidence
show(
    m.Claim,
    "excerpt task verdict level confidence ruling",
    "verdict level kind ruling",
    "text task__session__id",
    inlines=[
        inline(m.Evidence, "text stance confidence stage"),
        inline(m.Conflict, "state prevails reason"),
    ],
)
show(
    m.Evidence,
    "excerpt claim stance confidence stage",
    "stance stage primary",
    "text claim__task__session__id",
)
show(m.Conflict, "id claim state prevails decided_by decided_at", "state", "claim__text")
show(m.Reading, "excerpt task", search="text task__session__id")
show(m.Gap, "excerpt session location", search="text location session__id")
show(m.Namesake, "sign subject thread", search="sign subject")
show(m.NamedWork, "name session finding retracted", "finding retracted", "name session__id")
show(m.AuditedText, "__str__ session", "", "session__id")
show(m.Reference, "__str__ session standing cause", "standing", "text location session__id")

# Thinking
show(m.Step, "excerpt kind task cycle confidence", "kind", "text job__session__id")
show(m.Cycle, "id task number before after quality tokens", search="task__session__id task__topic")
show(m.Weakness, "excerpt task remark closed raised_by", "remark closed", "text task__session__id")
show(m.Branch, "approach task complexity performance refined", "refined is_hybrid", "approach")
show(
    m.CouncilDebate,
    "id task trigger held_at",
    "trigger",
    "task__session__id task__topic",
    inlines=[inline(m.Position, "expert opening rebuttal verdict")],
)
show(m.Position, "expert debate verdict", "verdict", "expert opening")
show(m.Memory, "excerpt owner kind created_at", "kind", "text owner__username")

# Reports
show(
    m.Version,
    "id session number is_revised created_at",
    "is_revised",
    "session__id",
    inlines=[inline(m.Piece, "heading layout")],
)
show(
    m.Piece,
    "id heading layout version",
    "layout",
    "heading version__session__id",
    inlines=[inline(m.Sentence, "text passing")],
)
show(m.Sentence, "excerpt passing", "passing", "text")
show(m.Citation, "number version evidence calculation", search="version__session__id")
show(m.Rework, "excerpt session kind asked_by finished", "kind finished", "text session__id")
show(m.Translation, "excerpt session", search="text original")
show(m.Entry, "excerpt session", search="text session__id")

# The library
show(
    m.Collection,
    "name owner path primary created_at",
    "primary from_web is_deleted",
    "name path owner__username",
    view_on_site=False,
)
show(m.LibraryFile, "location collection problem", search="location problem")
show(m.Upload, "name collection size", search="name", exclude=["content"])
show(m.Source, "title collection kind published read_at", "kind form", "title location author")
show(m.Original, "name source", search="name", exclude=["content"])
show(m.KeptVersion, "id session source", search="session__id")
show(m.Passage, "excerpt heading", search="heading")

# Work
show(
    m.Job,
    "id session kind state worker deaths queued_at error",
    "state kind",
    "session__id error",
    inlines=[inline(m.LLMCall, "position llm prompt_tokens completion_tokens seconds")],
)
show(
    m.LLMCall,
    "position job llm prompt_tokens completion_tokens dollars seconds",
    "llm finish_reason",
    "position job__session__id",
)
show(m.SearchCall, "query job created_at", "created_at", "query job__session__id")
show(
    m.Event, "excerpt session number kind created_at", "kind", "text session__id", ordering=["-id"]
)
show(m.Reservation, "id job tokens dollars")
show(m.Turn, "id job granted until")
show(m.Runner, "name queue alive_until")
show(m.Visit, "name until", search="name")
show(m.Trouble, "name failures cause", search="name cause")
show(m.Cached, "digest session until", search="session__id")
