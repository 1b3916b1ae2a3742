"""Sessions: start, list and read them, follow their events, and stop them."""

from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, File, Query, Router, Schema, UploadedFile

from engine.rules.caps import Caps
from engine.values import Depth
from engine.web.bounds import Reach, typed_reach
from sessions_app.actions import endings
from sessions_app.actions.audits import audit_upload, paper_in
from sessions_app.actions.caps import change_caps
from sessions_app.actions.sessions import pause_session, resume_session, start_session
from sessions_app.api.common import (
    IDEMPOTENCY_KEY,
    Count,
    Json,
    Strict,
    made_once,
    paged,
    published,
    session_for,
    user_of,
)
from sessions_app.errors import Stale
from sessions_app.models import Event, Role, Session, Status, Step
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.access import as_shown, collection_numbered, researchable_by
from sessions_app.selectors.sessions import events_after, listed_for

router = Router()


class Capped(Strict):
    max_tokens: int | None = None
    max_dollars: float | None = None
    max_minutes: float | None = None

    @property
    def caps(self) -> Caps:
        return Caps(self.max_tokens, self.max_dollars, self.max_minutes)


class NewSession(Capped):
    goal: str
    auto: bool = False
    depth: Depth | None = None
    language: str = ""
    domain: str = ""
    options: Json = {}
    collections: list[int] | None = None
    web: bool | None = None
    urls: list[str] = []
    allow: list[str] = []
    block: list[str] = []
    since: str | None = None
    until: str | None = None

    @property
    def reach(self) -> Reach:
        dates = self.since or "", self.until or ""
        return typed_reach(self.web, self.allow, self.block, *dates, self.urls)


class Filters(Schema):
    q: str = ""
    status: Status | None = None
    whose: Literal["all", "mine", "shared"] = "all"
    archived: bool = False


class Listed(Schema):
    id: str
    goal: str
    status: Status
    owner: str = Field(alias="owner.username")
    archived: bool
    created_at: datetime


class Line(Schema):
    number: int
    kind: str
    text: str = Field(alias="shown")
    task: int | None = Field(alias="task_id")
    step: int | None = Field(alias="step_id")
    fraction: float | None
    created_at: datetime


class Thought(Schema):
    id: int
    task: int | None = Field(alias="task_id")
    kind: str
    text: str = Field(alias="shown")
    confidence: float | None
    tokens: int
    cycle: int | None
    branch: str
    depends_on: list[int]

    @staticmethod
    def resolve_depends_on(step: Step) -> list[int]:
        return [other.pk for other in step.depends_on.all()]


@router.get("/sessions", response=list[Listed])
@paged
def list_sessions(request: HttpRequest, filters: Query[Filters]) -> QuerySet[Session]:
    return listed_for(
        user_of(request), filters.q, filters.status or "", filters.whose, filters.archived
    )


@router.post("/sessions")
def start(request: HttpRequest, body: NewSession, key: str = IDEMPOTENCY_KEY) -> Json:
    """Without `collections`, it researches all of the user's documents."""
    user = user_of(request)

    def make() -> str:
        named = (collection_numbered(user, pk) for pk in dict.fromkeys(body.collections or ()))
        chosen = list(researchable_by(user) if body.collections is None else named)
        options = body.model_dump(include={"auto", "depth", "language", "options"})
        options |= {"domain_name": body.domain, "caps": body.caps, "reach": body.reach}
        return start_session(user, body.goal, chosen, SERVER_QUEUE, **options).pk

    return published(request, made_once(request, key, make))


@router.post("/audits")
def audit(
    request: HttpRequest,
    report: File[UploadedFile],
    sources: File[list[UploadedFile]] = [],  # noqa: B006 - django-ninja copies it
    key: str = IDEMPOTENCY_KEY,
) -> Json:
    """Starts a session that checks a report from elsewhere, and also against any `sources`."""
    user, paper = user_of(request), paper_in(report)
    made = made_once(request, key, lambda: audit_upload(user, str(report.name), paper, sources).pk)
    return published(request, made)


@router.get("/sessions/{session_id}")
def read(request: HttpRequest, session_id: str) -> Json:
    return published(request, session_id)


@router.delete("/sessions/{session_id}")
def delete(request: HttpRequest, session_id: str) -> Json:
    endings.delete_session(session_for(request, session_id).pk)
    return {}


@router.get("/sessions/{session_id}/events", response=list[Line])
@paged
def events(request: HttpRequest, session_id: str, after: Count = 0) -> QuerySet[Event]:
    """Give the last `number` that you have as `after`. Numbers have no holes."""
    session = session_for(request, session_id, Role.VIEWER)
    return as_shown(events_after(session.pk, after), session.is_owned_by(user_of(request)))


@router.get("/sessions/{session_id}/steps", response=list[Thought])
@paged
def steps(request: HttpRequest, session_id: str) -> QuerySet[Step]:
    session = session_for(request, session_id, Role.VIEWER)
    rows = Step.objects.filter(job__session=session).prefetch_related("depends_on")
    return as_shown(rows, session.is_owned_by(user_of(request)))


@router.post("/sessions/{session_id}/pause")
def pause(request: HttpRequest, session_id: str) -> Json:
    pause_session(session_for(request, session_id).pk, f"{user_of(request)} paused it.")
    return published(request, session_id)


@router.post("/sessions/{session_id}/resume")
def resume(request: HttpRequest, session_id: str, body: Capped = Capped()) -> Json:  # noqa: B008
    """Of a session that is under way, it only changes the caps."""
    if (session := session_for(request, session_id)).is_stopped:
        resume_session(session.pk, SERVER_QUEUE, caps=body.caps)
    elif session.is_active:
        change_caps(session, body.caps)
    elif session.status == Status.CANCELLED:
        raise Stale("This session has been cancelled. Retry it instead.")
    return published(request, session_id)


@router.post("/sessions/{session_id}/cancel")
def cancel(request: HttpRequest, session_id: str) -> Json:
    endings.cancel_session(session_for(request, session_id).pk, user_of(request))
    return published(request, session_id)


@router.post("/sessions/{session_id}/retry")
def retry(request: HttpRequest, session_id: str) -> Json:
    """Takes up a cancelled session, or what has failed in any other."""
    endings.retry_session(session_for(request, session_id).pk, user_of(request), SERVER_QUEUE)
    return published(request, session_id)


@router.post("/sessions/{session_id}/archive")
def archive(request: HttpRequest, session_id: str) -> Json:
    endings.set_archived(session_for(request, session_id).pk, True)
    return published(request, session_id)


@router.delete("/sessions/{session_id}/archive")
def restore(request: HttpRequest, session_id: str) -> Json:
    endings.set_archived(session_for(request, session_id).pk, False)
    return published(request, session_id)
