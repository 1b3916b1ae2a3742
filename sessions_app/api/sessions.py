"""Sessions: start one, read it, decide its checkpoints, and steer its plan."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from pydantic import ConfigDict

from engine.errors import BadInput
from engine.revising import Ask
from engine.rules.caps import Caps
from engine.values import Depth, Ruling
from engine.web.bounds import Reach, typed_reach
from sessions_app.actions import parking, steering
from sessions_app.actions.caps import change_caps
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.memory import forget
from sessions_app.actions.reworks import ask_for
from sessions_app.actions.sessions import resume_session, start_session
from sessions_app.models import ACTIVE, Session
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.exports import exports_of, files_of
from sessions_app.selectors.published import as_json, memories_as_json, steps_as_json
from sessions_app.selectors.reports import versions_of
from sessions_app.selectors.sessions import library_of, sessions_of
from sessions_app.views.downloads import export_response

Json = dict[str, Any]

router = Router()


class Body(Schema):
    model_config = ConfigDict(extra="forbid")  # or a misspelt edit would approve the old plan


class Capped(Body):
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


class Decided(Body):
    plan: Any = None
    approve: bool = True
    feedback: str | None = None
    answers: dict[int, str] = {}
    challenges: list[str] = []
    council: bool = False
    rulings: dict[int, Ruling] = {}
    edits: dict[int, str] = {}


class NewTask(Body):
    topic: str


class NewRework(Body):
    kind: Ask
    text: str
    base: int | None = None


@router.get("/collections")
def collections(request: HttpRequest) -> list[Json]:
    return [dict(row) for row in library_of(user_of(request)).values("id", "name")]


@router.post("/sessions")
def start(request: HttpRequest, body: NewSession) -> Json:
    """Without `collections`, it researches all of the user's documents."""
    own = library_of(user_of(request)).in_bulk()
    if strangers := set(body.collections or ()) - own.keys():
        raise BadInput(f"There is no collection {min(strangers)}. See /api/v1/collections.")
    chosen = [own[pk] for pk in (own if body.collections is None else body.collections)]
    options = body.model_dump(include={"auto", "depth", "language", "options"})
    options |= {"domain_name": body.domain, "caps": body.caps, "reach": body.reach}
    return as_json(start_session(user_of(request), body.goal, chosen, SERVER_QUEUE, **options))


@router.get("/sessions/{session_id}")
def read(request: HttpRequest, session_id: str) -> Json:
    return as_json(_session(request, session_id))


@router.get("/sessions/{session_id}/steps")
def steps(request: HttpRequest, session_id: str) -> list[Json]:
    return steps_as_json(_session(request, session_id))


@router.get("/memory")
def memories(request: HttpRequest) -> list[Json]:
    return memories_as_json(user_of(request))


@router.delete("/memory/{pk}")
def forget_memory(request: HttpRequest, pk: int) -> Json:
    forget(user_of(request), pk)
    return {}


@router.post("/sessions/{session_id}/checkpoints/{pk}")
def decide_checkpoint(request: HttpRequest, session_id: str, pk: int, body: Decided) -> Json:
    """An empty object accepts things as they stand."""
    checkpoint = get_object_or_404(_session(request, session_id).checkpoints, pk=pk)
    parts = body.model_dump(exclude={"approve", "challenges"})
    decision = Decision(approves=body.approve, challenges=tuple(body.challenges), **parts)
    decide(checkpoint, user_of(request), decision)
    return read(request, session_id)


@router.post("/sessions/{session_id}/resume")
def resume(request: HttpRequest, session_id: str, body: Capped) -> Json:
    if (session := _session(request, session_id)).is_stopped:
        resume_session(session.pk, SERVER_QUEUE, caps=body.caps)
    elif session.status in ACTIVE:
        change_caps(session, body.caps)
    return read(request, session_id)


@router.post("/sessions/{session_id}/tasks")
def add_task(request: HttpRequest, session_id: str, body: NewTask) -> Json:
    """A task for which the plan has no room appears under `parked`."""
    steering.add_task(_session(request, session_id), user_of(request), body.topic, SERVER_QUEUE)
    return read(request, session_id)


@router.post("/sessions/{session_id}/tasks/{pk}/skip")
def skip_task(request: HttpRequest, session_id: str, pk: int) -> Json:
    steering.skip_task(_session(request, session_id), user_of(request), pk)
    return read(request, session_id)


@router.post("/sessions/{session_id}/threads/{pk}/stop")
def stop_thread(request: HttpRequest, session_id: str, pk: int) -> Json:
    steering.stop_thread(_session(request, session_id), user_of(request), pk)
    return read(request, session_id)


@router.post("/sessions/{session_id}/threads/{pk}/retry")
def retry_thread(request: HttpRequest, session_id: str, pk: int) -> Json:
    steering.retry_thread(_session(request, session_id), user_of(request), pk, SERVER_QUEUE)
    return read(request, session_id)


@router.post("/sessions/{session_id}/parked/{pk}/follow-up")
def follow_up(request: HttpRequest, session_id: str, pk: int) -> Json:
    return as_json(parking.follow_up(_session(request, session_id), pk, SERVER_QUEUE))


@router.get("/sessions/{session_id}/files/{name}")
def export(request: HttpRequest, session_id: str, name: str) -> HttpResponse:
    return export_response(exports_of(_session(request, session_id)), name)


@router.get("/sessions/{session_id}/versions/{number}/{name}")
def export_version(request: HttpRequest, session_id: str, number: int, name: str) -> HttpResponse:
    version = get_object_or_404(versions_of(_session(request, session_id)), number=number)
    return export_response(files_of(version), name)


@router.post("/sessions/{session_id}/reworks")
def rework(request: HttpRequest, session_id: str, body: NewRework) -> Json:
    """Its outcome appears under `reworks`, once the session is completed again."""
    session = _session(request, session_id)
    ask_for(session, user_of(request), body.kind, body.text, SERVER_QUEUE, body.base)
    return read(request, session_id)


def user_of(request: HttpRequest) -> User:
    user = getattr(request, "auth")  # noqa: B009 - django-ninja adds it
    assert isinstance(user, User)
    return user


def _session(request: HttpRequest, session_id: str) -> Session:
    return get_object_or_404(sessions_of(user_of(request)), pk=session_id)
