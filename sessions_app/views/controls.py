"""The buttons that act on a session as a whole."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from sessions_app.actions import endings
from sessions_app.actions.sessions import pause_session, resume_session, run_automatically
from sessions_app.models import Role
from sessions_app.queue import SERVER_QUEUE
from sessions_app.views.caps import CapsForm
from sessions_app.views.responses import refusal_shown
from sessions_app.views.security import session_for, user_of


@require_POST
def pause(request: HttpRequest, session_id: str) -> HttpResponse:
    session = session_for(request, session_id)
    pause_session(session.pk, f"{request.user} paused it.")
    return redirect(session)


@require_POST
def resume(request: HttpRequest, session_id: str) -> HttpResponse:
    session, form = session_for(request, session_id), CapsForm(request.POST)
    with refusal_shown(request):
        if not form.is_valid():
            raise BadInput(_("A cap must be a number."))
        if session.is_stopped:  # a second click must not take jobs from the workers of the first
            resume_session(session.pk, SERVER_QUEUE, caps=form.caps)
    return redirect(session)


@require_POST
def automate(request: HttpRequest, session_id: str) -> HttpResponse:
    session = session_for(request, session_id, Role.REVIEWER)
    run_automatically(session.pk, user_of(request))
    return redirect(session)


@require_POST
def cancel(request: HttpRequest, session_id: str) -> HttpResponse:
    session = session_for(request, session_id)
    with refusal_shown(request):
        endings.cancel_session(session.pk, user_of(request))
    return redirect(session)


@require_POST
def retry(request: HttpRequest, session_id: str) -> HttpResponse:
    session = session_for(request, session_id)
    with refusal_shown(request):
        endings.retry_session(session.pk, user_of(request), SERVER_QUEUE)
    return redirect(session)


@require_POST
def archive(request: HttpRequest, session_id: str) -> HttpResponse:
    session = session_for(request, session_id)
    with refusal_shown(request):
        endings.set_archived(session.pk, "restore" not in request.POST)
    return redirect(session)


def delete(request: HttpRequest, session_id: str) -> HttpResponse:
    session = session_for(request, session_id)
    if request.method != "POST":
        return render(request, "sessions/delete.html", {"session": session})
    endings.delete_session(session.pk)
    messages.success(request, _("The session is deleted."))
    return redirect("home")
