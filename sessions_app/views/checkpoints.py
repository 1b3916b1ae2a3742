from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from sessions_app.actions.checkpoints import decide
from sessions_app.views.checkpoint_forms import form_for
from sessions_app.views.security import own_session, user_of
from sessions_app.views.sessions import render_page


@require_POST
def submit(request: HttpRequest, session_id: str, pk: int) -> HttpResponse:
    session = own_session(request, session_id)
    form = form_for(get_object_or_404(session.checkpoints, pk=pk), request.POST)
    if form.is_valid():
        try:
            decide(form.checkpoint, user_of(request), form.decision())
        except BadInput as problem:
            form.show(problem)
        else:
            return redirect(session)
    return render_page(request, session, refused=form)
