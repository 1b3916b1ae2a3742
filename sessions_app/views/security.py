"""Who may see what, and what a page may load."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from sessions_app.models import Session
from sessions_app.selectors.sessions import sessions_of

View = Callable[[HttpRequest], HttpResponse]

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # LoginRequiredMiddleware has turned others away
    return request.user


def own_session(request: HttpRequest, session_id: str) -> Session:
    """Somebody else's session is a 404, like one that does not exist."""
    return get_object_or_404(sessions_of(user_of(request)), pk=session_id)
