"""The buttons that change an approved plan."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from sessions_app.actions import parking, steering
from sessions_app.queue import SERVER_QUEUE
from sessions_app.views.responses import refusal_shown
from sessions_app.views.security import session_for, user_of
from sessions_app.views.sessions import render_page


@require_POST
def add_task(request: HttpRequest, session_id: str) -> HttpResponse:
    session, topic = session_for(request, session_id), request.POST.get("topic", "")
    with refusal_shown(request) as outcome:
        if steering.add_task(session, user_of(request), topic, SERVER_QUEUE) is None:
            messages.info(request, _("The plan has no room for that task, so it is parked."))
        return redirect(session)
    return render_page(request, session, outcome.status, typed={"task": topic})


@require_POST
def skip_task(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = session_for(request, session_id)
    with refusal_shown(request):
        steering.skip_task(session, user_of(request), pk)
    return redirect(session)


@require_POST
def stop_thread(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = session_for(request, session_id)
    with refusal_shown(request):
        steering.stop_thread(session, user_of(request), pk)
    return redirect(session)


@require_POST
def retry_thread(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = session_for(request, session_id)
    with refusal_shown(request):
        steering.retry_thread(session, user_of(request), pk, SERVER_QUEUE)
    return redirect(session)


@require_POST
def follow_up(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = session_for(request, session_id)
    with refusal_shown(request):
        session = parking.follow_up(session, pk, SERVER_QUEUE)
    return redirect(session)
