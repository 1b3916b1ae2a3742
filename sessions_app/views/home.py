"""The question box, what is waiting for the user, and their sessions."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from engine.values import Depth
from sessions_app import configuration
from sessions_app.actions.audits import audit_upload, paper_in
from sessions_app.actions.collections import add_folder, add_uploads, read_soon
from sessions_app.actions.sessions import start_session
from sessions_app.errors import status_of
from sessions_app.models import Collection, Session, Status
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.access import library_of, open_to
from sessions_app.selectors.sessions import QUERIES_GO_OUT, listed_for, waiting_for
from sessions_app.selectors.settings import settings_for
from sessions_app.views.fields import worded
from sessions_app.views.question import QuestionForm
from sessions_app.views.responses import page_of, refusal_shown
from sessions_app.views.security import user_of
from sessions_app.web import services

EXAMPLE_GOAL = "How does Deepthink check a claim, and what happens when a session is interrupted?"


def home(request: HttpRequest) -> HttpResponse:
    user, set_up, status = user_of(request), configuration.current(), 400
    depth = _depth(user) or set_up.appetite.default_depth
    typed, attached = _with_uploads(request)
    form = QuestionForm(user, typed or None, initial={"depth": depth})
    if form.is_valid():
        try:
            return redirect(_start(user, form))
        except BadInput as problem:
            form.add_error(None, str(problem))
            status = status_of(problem)
    if attached:  # no session is going to read them
        read_soon(attached)
    words, chosen, whose = (request.GET.get(name, "") for name in ("q", "status", "whose"))
    sessions = listed_for(user, words, chosen, whose, archived=whose == "archived")
    context = {
        "form": form,
        "waiting": waiting_for(user),
        "sessions": page_of(request, sessions),
        "has_sessions": open_to(user).exists(),
        "statuses": worded(Status),
        "example": EXAMPLE_GOAL,
        "set_up": set_up,
        "queries_go_out": _(QUERIES_GO_OUT),
        "search_notice": _search_notice(),
    }
    return render(request, "home.html", context, status=status if form.errors else 200)


@require_POST
def example(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    with refusal_shown(request), transaction.atomic():
        manual = add_folder(user, settings.MANUAL)
        return redirect(
            start_session(user, EXAMPLE_GOAL, [manual], SERVER_QUEUE, depth=Depth.QUICK, auto=True)
        )
    return redirect("home")


@require_POST
def audit(request: HttpRequest) -> HttpResponse:
    with refusal_shown(request):
        if (report := request.FILES.get("report")) is None:
            raise BadInput(_("Choose a report to audit."))
        paper, sources = paper_in(report), request.FILES.getlist("sources")
        return redirect(audit_upload(user_of(request), str(report.name), paper, sources))
    return redirect("home")


def _with_uploads(request: HttpRequest) -> tuple[QueryDict, Collection | None]:
    """They go into the library and are ticked, so that a refused question keeps them."""
    typed, made = request.POST.copy(), None
    if uploads := request.FILES.getlist("uploads"):
        made = add_uploads(user_of(request), uploads, primary="second_hand" not in typed)
        typed.appendlist("collections", str(made.pk))
    return typed, made


def _start(user: User, form: QuestionForm) -> Session:
    asked = form.cleaned_data
    return start_session(
        user,
        asked["goal"],
        list(library_of(user).filter(pk__in=asked["collections"])),
        SERVER_QUEUE,
        depth=asked["depth"],
        auto=asked["auto"],
        domain_name=asked["domain"],
        caps=form.caps,
        reach=form.reach,
        options=form.layer,
    )


def _search_notice() -> str:
    lack = _(
        "No general web search is set up, so only a few specialist sites are searched. "
        "An admin can add one under Set-up."
    )
    try:
        return "" if services.has_general_search() else lack
    except BadInput as problem:
        return str(problem)


def _depth(user: User) -> Depth | None:
    try:
        return settings_for(user, "", {})[1].default_depth
    except BadInput:
        return None  # it is named when a session is started
