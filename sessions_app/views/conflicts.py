from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from engine.values import Stance
from sessions_app.actions.conflicts import decide_conflict
from sessions_app.selectors.findings import conflicts_of
from sessions_app.views.security import own_session, user_of


@require_POST
def submit(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = own_session(request, session_id)
    get_object_or_404(conflicts_of(session), pk=pk)
    try:
        if (side := request.POST.get("prevails", "")) not in tuple(Stance):
            raise BadInput("Choose the side that is right.")
        reason = request.POST.get("reason", "")
        decide_conflict(session, pk, user_of(request), Stance(side), reason)
    except BadInput as problem:
        messages.error(request, str(problem))
    return redirect(session)
