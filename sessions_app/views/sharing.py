"""Where an owner shares a session."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from sessions_app.actions import sharing
from sessions_app.models import SHARED_ROLES
from sessions_app.views.fields import worded
from sessions_app.views.responses import refusal_shown
from sessions_app.views.security import session_for


def page(request: HttpRequest, session_id: str) -> HttpResponse:
    session, typed = session_for(request, session_id), request.POST
    with refusal_shown(request) as outcome:
        if request.method == "POST":
            whom = {"group" if typed.get("kind") == "group" else "user": typed.get("name", "")}
            sharing.share(session, typed.get("role", ""), **whom)
            return redirect("share", session.pk)
    context = {
        "session": session,
        "shares": session.shares.select_related("user", "group"),
        "roles": worded(SHARED_ROLES),
        "typed": typed,
    }
    return render(request, "sessions/share.html", context, status=outcome.status)


@require_POST
def unshare(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    sharing.unshare(session_for(request, session_id), pk)
    return redirect("share", session_id)


@require_POST
def link(request: HttpRequest, session_id: str) -> HttpResponse:
    session = session_for(request, session_id)
    with refusal_shown(request):
        (sharing.revoke_link if "revoke" in request.POST else sharing.publish_link)(session)
    return redirect("share", session_id)
