"""A session's page, and its buttons."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from sessions_app import configuration
from sessions_app.actions.sessions import pause_session, resume_session, run_automatically
from sessions_app.models import Session
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.findings import undecided_conflicts
from sessions_app.selectors.sessions import events_after, is_calibrated, usage_of
from sessions_app.views.checkpoint_forms import CheckpointForm, waiting_forms
from sessions_app.views.report import report_page
from sessions_app.views.security import own_session


def page(request: HttpRequest, session_id: str) -> HttpResponse:
    return render_page(request, own_session(request, session_id))


def render_page(
    request: HttpRequest, session: Session, refused: CheckpointForm | None = None
) -> HttpResponse:
    context = _state(session, refused) | {
        # Up to the number that the page will ask its socket to go on from.
        "events": events_after(session.pk, 0).filter(number__lte=session.last_event),
        "report": report_page(session) if session.report else None,
    }
    return render(request, "sessions/page.html", context, status=400 if refused else 200)


def state(request: HttpRequest, session_id: str) -> HttpResponse:
    """The parts of the page that change while work runs."""
    return render(request, "sessions/_state.html", _state(own_session(request, session_id)))


def download(request: HttpRequest, session_id: str) -> HttpResponse:
    session = own_session(request, session_id)
    if not session.report:
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, f"{session.pk}.md")}
    return HttpResponse(session.report, "text/markdown; charset=utf-8", headers=headers)


@require_POST
def pause(request: HttpRequest, session_id: str) -> HttpResponse:
    session = own_session(request, session_id)
    pause_session(session.pk, f"{request.user} paused it.")
    return redirect(session)


@require_POST
def resume(request: HttpRequest, session_id: str) -> HttpResponse:
    session = own_session(request, session_id)
    try:
        if session.is_stopped:  # a second click must not take jobs from the workers of the first
            resume_session(session.pk, SERVER_QUEUE)
    except BadInput as problem:
        messages.error(request, str(problem))
    return redirect(session)


@require_POST
def automate(request: HttpRequest, session_id: str) -> HttpResponse:
    session = own_session(request, session_id)
    run_automatically(session.pk)
    return redirect(session)


def _state(session: Session, refused: CheckpointForm | None = None) -> dict[str, Any]:
    return {
        "session": session,
        "tasks": session.tasks.all(),
        "forms": waiting_forms(session, refused),
        "conflicts": undecided_conflicts(session),
        "calibrated": is_calibrated(session),
        "usage": usage_of(session),
        "set_up": configuration.current(),
    }
