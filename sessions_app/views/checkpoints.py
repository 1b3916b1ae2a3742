from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from sessions_app.actions import checkpoints
from sessions_app.errors import status_of
from sessions_app.models import Role
from sessions_app.views.checkpoint_forms import form_for
from sessions_app.views.responses import refusal_shown
from sessions_app.views.security import session_for, user_of
from sessions_app.views.sessions import render_page


@require_POST
def submit(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session, status = session_for(request, session_id, Role.REVIEWER), 400
    if (checkpoint := session.checkpoints.filter(pk=pk).first()) is None:
        messages.error(request, _("This task has been skipped."))
        return render_page(request, session, 404)
    form = form_for(checkpoint, request.POST)
    if form.is_valid():
        try:
            checkpoints.decide(form.checkpoint, user_of(request), form.decision())
        except BadInput as problem:
            form.show(problem)
            status = status_of(problem)
        else:
            return redirect(session)
    return render_page(request, session, status, refused=form)


@require_POST
def accept_all(request: HttpRequest, session_id: str) -> HttpResponse:
    session = session_for(request, session_id, Role.REVIEWER)
    typed = request.POST.getlist("seen")
    seen = [pk for pk in session.checkpoints.values_list("pk", flat=True) if str(pk) in typed]
    with refusal_shown(request):
        for refusal in checkpoints.accept_all(session, user_of(request), seen):
            messages.error(request, refusal)
    return redirect(session)
