"""The question box, and the user's sessions."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from domains.models import Domain
from engine.errors import BadInput
from engine.options import Layer, Pattern, Transparency
from engine.values import Depth
from engine.web.bounds import Reach, typed_reach
from sessions_app import configuration
from sessions_app.actions.audits import start_audit
from sessions_app.actions.library import add_folder, add_uploads
from sessions_app.actions.sessions import start_session
from sessions_app.library.files import MAX_FILE_BYTES
from sessions_app.models import Collection, Session
from sessions_app.models.fields import choices
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.sessions import QUERIES_GO_OUT, library_of, sessions_of
from sessions_app.selectors.settings import settings_for
from sessions_app.views.caps import CapsForm
from sessions_app.views.security import user_of
from sessions_app.web import services

EXAMPLE_GOAL = "How does Deepthink check a claim, and what happens when a session is interrupted?"

_SESSIONS_PER_PAGE = 30


def _domains() -> list[tuple[str, str]]:
    return [("", "Default"), *Domain.objects.values_list("name", "title")]


class QuestionForm(CapsForm):
    goal = forms.CharField(required=False)  # the action says what is wrong with it
    collections = forms.ModelMultipleChoiceField(
        Collection.objects.none(), required=False, widget=forms.CheckboxSelectMultiple
    )
    depth = forms.TypedChoiceField(choices=choices(Depth), coerce=Depth)
    domain = forms.ChoiceField(choices=_domains, required=False)
    second_hand = forms.BooleanField(required=False)
    auto = forms.BooleanField(required=False)
    council = forms.BooleanField(required=False)
    pattern = forms.ChoiceField(choices=[("", "Default"), *choices(Pattern)], required=False)
    transparency = forms.ChoiceField(
        choices=[("", "Default"), *choices(Transparency)], required=False
    )
    web = forms.BooleanField(required=False)
    urls = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    allow = forms.CharField(
        required=False, widget=forms.TextInput({"placeholder": ".gov, example.org"})
    )
    block = forms.CharField(required=False)
    since = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "2025-03"}))
    until = forms.CharField(required=False)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field = self.fields["collections"]
        assert isinstance(field, forms.ModelMultipleChoiceField)
        field.queryset = library_of(user).reverse()

    @property
    def layer(self) -> Layer:
        typed = self.cleaned_data
        thinking = {name: typed[name] for name in ("pattern", "transparency") if typed[name]}
        return {"thinking": thinking} | ({"council": True} if typed["council"] else {})

    @property
    def reach(self) -> Reach:
        """Left unticked, the web is still searched where there are no documents."""
        typed = self.cleaned_data
        domains, dates = ([typed["allow"]], [typed["block"]]), (typed["since"], typed["until"])
        return typed_reach(typed["web"] or None, *domains, *dates, [typed["urls"]])


def home(request: HttpRequest) -> HttpResponse:
    user, set_up = user_of(request), configuration.current()
    form = QuestionForm(
        user, request.POST or None, initial={"depth": _depth(user) or set_up.appetite.default_depth}
    )
    if form.is_valid():
        try:
            return redirect(_start(request, form))
        except BadInput as problem:
            form.add_error(None, str(problem))
    sessions = Paginator(sessions_of(user).defer("report"), _SESSIONS_PER_PAGE)
    context = {
        "form": form,
        "sessions": sessions.get_page(request.GET.get("page")),
        "example": EXAMPLE_GOAL,
        "set_up": set_up,
        "queries_go_out": QUERIES_GO_OUT,
        "search_notice": _search_notice(),
    }
    return render(request, "home.html", context, status=400 if form.errors else 200)


@require_POST
def example(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    try:
        manual = add_folder(user, settings.MANUAL)
        session = start_session(
            user, EXAMPLE_GOAL, [manual], SERVER_QUEUE, depth=Depth.QUICK, auto=True
        )
    except BadInput as problem:
        messages.error(request, str(problem))
        return redirect("home")
    return redirect(session)


@require_POST
def audit(request: HttpRequest) -> HttpResponse:
    user, report = user_of(request), request.FILES.get("report")
    try:
        if report is None or (report.size or 0) > MAX_FILE_BYTES:
            raise BadInput("Choose a report to audit, of up to 50 MB.")
        with transaction.atomic():
            sources = request.FILES.getlist("sources")
            library = [add_uploads(user, sources)] if sources else []
            session = start_audit(user, report.name or "", report.read(), library, SERVER_QUEUE)
    except BadInput as problem:
        messages.error(request, str(problem))
        return redirect("home")
    return redirect(session)


@transaction.atomic
def _start(request: HttpRequest, form: QuestionForm) -> Session:
    asked = form.cleaned_data
    user, collections = user_of(request), list(asked["collections"])
    if uploads := request.FILES.getlist("uploads"):
        collections.append(add_uploads(user, uploads, primary=not asked["second_hand"]))
    return start_session(
        user,
        asked["goal"],
        collections,
        SERVER_QUEUE,
        depth=asked["depth"],
        auto=asked["auto"],
        domain_name=asked["domain"],
        caps=form.caps,
        reach=form.reach,
        options=form.layer,
    )


def _search_notice() -> str:
    try:
        return "" if services.has_general_search() else services.NO_GENERAL_SEARCH
    except BadInput as problem:
        return str(problem)


def _depth(user: User) -> Depth | None:
    try:
        return settings_for(user, "", {})[1].default_depth
    except BadInput:
        return None  # it is named when a session is started
