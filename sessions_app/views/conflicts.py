from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from engine.values import Stance
from sessions_app.actions.conflicts import decide_conflict
from sessions_app.models import Role
from sessions_app.selectors.findings import conflicts_of
from sessions_app.views.responses import refusal_shown
from sessions_app.views.security import session_for, user_of
from sessions_app.views.sessions import render_page


@require_POST
def submit(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = session_for(request, session_id, Role.REVIEWER)
    conflict, reason = (
        get_object_or_404(conflicts_of(session), pk=pk),
        request.POST.get("reason", ""),
    )
    with refusal_shown(request) as outcome:
        if (side := request.POST.get("prevails", "")) not in tuple(Stance):
            raise BadInput(_("Choose the side that is right."))
        decide_conflict(session, pk, user_of(request), Stance(side), reason)
        return redirect(session)
    return render_page(
        request, session, outcome.status, typed={"conflict": conflict, "reason": reason}
    )
