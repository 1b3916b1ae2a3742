"""The REST API, under /api/v1. Tokens go in `Authorization: Bearer`."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver
from ninja import NinjaAPI
from ninja.security import HttpBearer

from engine.errors import BadInput, BadPlan, Outage
from sessions_app.actions.accounts import token_holder
from sessions_app.actions.checkpoints import AlreadyDecided
from sessions_app.actions.reworks import StaleEdit
from sessions_app.api import checks, domains, sessions


class _Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return token_holder(token)


# No docs page: it would load its scripts from a CDN.
api = NinjaAPI(title="Deepthink", version="1", auth=_Bearer(), docs_url=None)
api.add_router("", checks.router)
api.add_router("", domains.router)
api.add_router("", sessions.router)


@api.exception_handler(BadInput)
def _refused(request: HttpRequest, problem: BadInput) -> HttpResponse:
    return api.create_response(request, {"detail": str(problem)}, status=400)


@api.exception_handler(BadPlan)
def _refused_plan(request: HttpRequest, refusal: BadPlan) -> HttpResponse:
    problems = [problem._asdict() for problem in refusal.problems]
    return api.create_response(request, {"detail": str(refusal), "problems": problems}, status=400)


@api.exception_handler(AlreadyDecided)
@api.exception_handler(StaleEdit)
def _stale(request: HttpRequest, problem: BadInput) -> HttpResponse:
    return api.create_response(request, {"detail": str(problem)}, status=409)


@api.exception_handler(RequestDataTooBig)
def _too_big(request: HttpRequest, problem: RequestDataTooBig) -> HttpResponse:
    return api.create_response(request, {"detail": "The body is over 2.5 MB."}, status=413)


@api.exception_handler(Outage)
def _down(request: HttpRequest, problem: Outage) -> HttpResponse:
    return api.create_response(request, {"detail": str(problem)}, status=503)


def urls() -> tuple[list[URLPattern | URLResolver], str, str]:
    """It asks for a token itself, so it is not sent to the login page."""
    patterns, app, namespace = api.urls
    for pattern in patterns:
        assert isinstance(pattern, URLPattern)
        pattern.callback = login_not_required(pattern.callback)
    return patterns, app, namespace
