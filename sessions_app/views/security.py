"""Who may see what, and what a page may load."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from engine.errors import BadInput
from sessions_app.errors import NotFound, status_of
from sessions_app.models import Role, Session
from sessions_app.selectors.access import session_named

View = Callable[[HttpRequest], HttpResponse]

_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; object-src 'none'"
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, problem: Exception) -> HttpResponse | None:
        if isinstance(problem, NotFound):
            return render(request, "404.html", status=404)
        if isinstance(problem, BadInput):
            return render(request, "403.html", {"exception": problem}, status=status_of(problem))
        return None


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("This form has expired. Go back, copy what you typed, and load the page again.")
    return render(request, "403.html", {"exception": advice}, status=403)


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # LoginRequiredMiddleware has turned others away
    return request.user


def session_for(request: HttpRequest, session_id: str, needs: Role = Role.OWNER) -> Session:
    return session_named(user_of(request), session_id, needs)
