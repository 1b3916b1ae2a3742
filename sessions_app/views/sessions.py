"""A session's page, and its buttons."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from sessions_app import configuration
from sessions_app.actions.sessions import pause_session, resume_session, run_automatically
from sessions_app.models import Session
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.exports import exports_of
from sessions_app.selectors.findings import undecided_conflicts
from sessions_app.selectors.plans import brief_of, estimate_of, plan_of, progress_of, threads_of
from sessions_app.selectors.reports import latest_version, reworks_of, versions_of
from sessions_app.selectors.sessions import (
    dollars_of,
    events_after,
    is_calibrated,
    notices_of,
    usage_of,
)
from sessions_app.views.caps import CapsForm
from sessions_app.views.checkpoint_forms import CheckpointForm, waiting_forms
from sessions_app.views.report import report_page
from sessions_app.views.security import own_session


def page(request: HttpRequest, session_id: str) -> HttpResponse:
    return render_page(request, own_session(request, session_id))


def render_page(
    request: HttpRequest,
    session: Session,
    refused: CheckpointForm | None = None,
    typed_task: str = "",
    typed: Mapping[str, str] | None = None,
) -> HttpResponse:
    """`typed` is the text of a refused edit, instruction or question, by its kind."""
    version = latest_version(session) if session.report else None
    context = _state(session, refused) | {
        # Up to the number that the page will ask its socket to go on from.
        "events": events_after(session.pk, 0).filter(number__lte=session.last_event),
        "version": version,
        "report": report_page(version) if version else None,
        "versions": versions_of(session).values_list("number", flat=True),
        "reworks": [
            (one, report_page(one.version) if one.version and not one.version.number else None)
            for one in reworks_of(session)
        ],
        "typed": typed,
        "typed_task": typed_task,
        "notices": notices_of(session),
    }
    return render(request, "sessions/page.html", context, status=400 if refused or typed else 200)


def state(request: HttpRequest, session_id: str) -> HttpResponse:
    """The parts of the page that change while work runs."""
    return render(request, "sessions/_state.html", _state(own_session(request, session_id)))


@require_POST
def pause(request: HttpRequest, session_id: str) -> HttpResponse:
    session = own_session(request, session_id)
    pause_session(session.pk, f"{request.user} paused it.")
    return redirect(session)


@require_POST
def resume(request: HttpRequest, session_id: str) -> HttpResponse:
    session = own_session(request, session_id)
    form = CapsForm(request.POST)
    try:
        if not form.is_valid():
            raise BadInput("A cap must be a number.")
        if session.is_stopped:  # a second click must not take jobs from the workers of the first
            resume_session(session.pk, SERVER_QUEUE, caps=form.caps)
    except BadInput as problem:
        messages.error(request, str(problem))
    return redirect(session)


@require_POST
def automate(request: HttpRequest, session_id: str) -> HttpResponse:
    session = own_session(request, session_id)
    run_automatically(session.pk)
    return redirect(session)


def _state(session: Session, refused: CheckpointForm | None = None) -> dict[str, Any]:
    brief = brief_of(session)
    caps = {name: getattr(session, name) for name in CapsForm.base_fields}
    return {
        "session": session,
        "brief": brief,
        "threads": [(one, progress_of(one).advises_stopping) for one in threads_of(session)],
        "estimate": estimate_of(brief, plan_of(brief)) if brief else None,
        "dollars": dollars_of(session),
        "caps": CapsForm(initial=caps, auto_id=False),
        "exports": list(exports_of(session)),
        "forms": waiting_forms(session, refused),
        "conflicts": undecided_conflicts(session),
        "calibrated": is_calibrated(session),
        "usage": usage_of(session),
        "set_up": configuration.current(),
    }
