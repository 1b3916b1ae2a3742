"""The buttons that change an approved plan."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from sessions_app.actions import parking, steering
from sessions_app.queue import SERVER_QUEUE
from sessions_app.views.security import own_session, user_of
from sessions_app.views.sessions import render_page


@require_POST
def add_task(request: HttpRequest, session_id: str) -> HttpResponse:
    session, topic = own_session(request, session_id), request.POST.get("topic", "")
    with _refusal_shown(request):
        if steering.add_task(session, user_of(request), topic, SERVER_QUEUE) is None:
            messages.info(request, "The plan has no room for that task, so it is parked.")
        return redirect(session)
    return render_page(request, session, typed_task=topic)


@require_POST
def skip_task(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = own_session(request, session_id)
    with _refusal_shown(request):
        steering.skip_task(session, user_of(request), pk)
    return redirect(session)


@require_POST
def stop_thread(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = own_session(request, session_id)
    with _refusal_shown(request):
        steering.stop_thread(session, user_of(request), pk)
    return redirect(session)


@require_POST
def retry_thread(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = own_session(request, session_id)
    with _refusal_shown(request):
        steering.retry_thread(session, user_of(request), pk, SERVER_QUEUE)
    return redirect(session)


@require_POST
def follow_up(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = own_session(request, session_id)
    with _refusal_shown(request):
        session = parking.follow_up(session, pk, SERVER_QUEUE)
    return redirect(session)


@contextmanager
def _refusal_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        messages.error(request, str(problem))
