"""Changing an approved plan."""

from django.http import HttpRequest
from ninja import Router

from sessions_app.actions import parking, steering
from sessions_app.api.common import (
    IDEMPOTENCY_KEY,
    Json,
    Strict,
    made_once,
    published,
    session_for,
    user_of,
)
from sessions_app.queue import SERVER_QUEUE

router = Router()


class NewTask(Strict):
    topic: str


@router.post("/sessions/{session_id}/tasks")
def add_task(
    request: HttpRequest, session_id: str, body: NewTask, key: str = IDEMPOTENCY_KEY
) -> Json:
    """A task for which the plan has no room appears under `parked`."""
    session, user = session_for(request, session_id), user_of(request)
    made_once(
        request, key, lambda: bool(steering.add_task(session, user, body.topic, SERVER_QUEUE))
    )
    return published(request, session_id)


@router.post("/sessions/{session_id}/tasks/{int:pk}/skip")
def skip_task(request: HttpRequest, session_id: str, pk: int) -> Json:
    steering.skip_task(session_for(request, session_id), user_of(request), pk)
    return published(request, session_id)


@router.post("/sessions/{session_id}/threads/{int:pk}/stop")
def stop_thread(request: HttpRequest, session_id: str, pk: int) -> Json:
    steering.stop_thread(session_for(request, session_id), user_of(request), pk)
    return published(request, session_id)


@router.post("/sessions/{session_id}/threads/{int:pk}/retry")
def retry_thread(request: HttpRequest, session_id: str, pk: int) -> Json:
    steering.retry_thread(session_for(request, session_id), user_of(request), pk, SERVER_QUEUE)
    return published(request, session_id)


@router.post("/sessions/{session_id}/parked/{int:pk}/follow-up")
def follow_up(request: HttpRequest, session_id: str, pk: int) -> Json:
    """A question is followed up once, and gives that same session after."""
    return published(
        request, parking.follow_up(session_for(request, session_id), pk, SERVER_QUEUE).pk
    )
