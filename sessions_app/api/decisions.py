"""What an owner or a reviewer decides."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from engine.values import Ruling, Stance
from sessions_app.actions import checkpoints
from sessions_app.actions.conflicts import decide_conflict
from sessions_app.actions.sessions import run_automatically
from sessions_app.api.common import Count, Json, Strict, paged, published, session_for, user_of
from sessions_app.errors import NotFound, Stale
from sessions_app.models import Checkpoint, Role
from sessions_app.selectors.sessions import awaiting

router = Router()


class Decided(Strict):
    plan: Any = None
    approve: bool = True
    feedback: str | None = None
    answers: dict[int, str] = {}
    challenges: list[str] = []
    council: bool = False
    rulings: dict[int, Ruling] = {}
    edits: dict[int, str] = {}
    revision: int | None = Field(
        default=None, description="The `plan_revision` that you have seen."
    )


class Seen(Strict):
    checkpoints: list[Count] = Field(max_length=100)


class Side(Strict):
    prevails: Stance
    reason: str


class Waiting(Schema):
    id: int
    session: str = Field(alias="session_id")
    kind: str
    task: int | None = Field(alias="task_id")


@router.get("/checkpoints", response=list[Waiting])
@paged
def waiting(request: HttpRequest) -> QuerySet[Checkpoint]:
    """Those that wait for you, in any session."""
    return awaiting(user_of(request))


@router.post("/sessions/{session_id}/checkpoints/{int:pk}")
def decide(request: HttpRequest, session_id: str, pk: int, body: Decided = Decided()) -> Json:  # noqa: B008
    """An empty object accepts things as they stand."""
    checkpoint = get_object_or_404(
        session_for(request, session_id, Role.REVIEWER).checkpoints, pk=pk
    )
    parts = body.model_dump(exclude={"approve", "challenges"})
    decision = checkpoints.Decision(
        approves=body.approve, challenges=tuple(body.challenges), **parts
    )
    checkpoints.decide(checkpoint, user_of(request), decision)
    return published(request, session_id)


@router.post("/sessions/{session_id}/checkpoints")
def accept_all(request: HttpRequest, session_id: str, body: Seen) -> Json:
    """If one has been decided meanwhile, the others are accepted and the answer is a 409."""
    session = session_for(request, session_id, Role.REVIEWER)
    if strangers := set(body.checkpoints) - set(session.checkpoints.values_list("pk", flat=True)):
        raise NotFound(f"This session has no checkpoint {min(strangers)}.")
    if refusals := checkpoints.accept_all(session, user_of(request), body.checkpoints):
        raise Stale(" ".join(refusals))
    return published(request, session_id)


@router.post("/sessions/{session_id}/auto")
def automate(request: HttpRequest, session_id: str) -> Json:
    """Runs the rest without checkpoints."""
    run_automatically(session_for(request, session_id, Role.REVIEWER).pk, user_of(request))
    return published(request, session_id)


@router.post("/sessions/{session_id}/conflicts/{int:pk}")
def resolve(request: HttpRequest, session_id: str, pk: int, body: Side) -> Json:
    session = session_for(request, session_id, Role.REVIEWER)
    decide_conflict(session, pk, user_of(request), body.prevails, body.reason)
    return published(request, session_id)
