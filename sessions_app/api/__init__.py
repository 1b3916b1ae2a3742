"""The REST API, under /api/v1. Tokens go in `Authorization: Bearer`."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Swagger
from ninja.parser import Parser
from ninja.security import HttpBearer

from sessions_app.actions.tokens import token_holder
from sessions_app.api import (
    checks,
    decisions,
    domains,
    insights,
    library,
    people,
    refusals,
    reports,
    sessions,
    setup,
    sharing,
    steering,
)
from sessions_app.models import Role
from sessions_app.selectors.access import collection_numbered, session_named
from sessions_app.selectors.settings import parsed_json


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        """Somebody else's object is a 404 here, before any route can find fault with the body."""
        named = request.resolver_match.kwargs if request.resolver_match else {}
        if (user := token_holder(token)) and "session_id" in named:
            session_named(user, named["session_id"], Role.VIEWER)
        if user and "collection_id" in named:
            collection_numbered(user, named["collection_id"])
        return user


class _Parser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        """JSON can spell half of a surrogate pair, which no database will store."""
        body = parsed_json(request.body, "The body")
        return json.loads(
            json.dumps(body, ensure_ascii=False, allow_nan=False).encode(errors="replace")
        )


class _OwnSwagger(Swagger):
    """ninja picks this template where it is no installed app. This one needs no CDN."""

    template_cdn = str(settings.NINJA_FOLDER / "templates" / Swagger.template)


api = NinjaAPI(
    title="Deepthink",
    version="1",
    description='Lists are `{"items", "count"}`. Errors are `{"detail", "problems"}`.',
    auth=Bearer(),
    parser=_Parser(),
    docs=_OwnSwagger({"validatorUrl": None}),  # it would send the schema's address to swagger.io
)
refusals.install(api)
for part in (
    sessions,
    decisions,
    steering,
    reports,
    sharing,
    library,
    checks,
    insights,
    domains,
    people,
    setup,
):
    api.add_router("", part.router, tags=[part.__name__.rpartition(".")[2]])


def urls() -> tuple[list[URLPattern | URLResolver], str, str]:
    patterns, app, namespace = api.urls
    routes = [one for one in patterns if isinstance(one, URLPattern)]
    routes[-1] = re_path(
        "", _nothing_here, name=routes[-1].name
    )  # its own is an HTML page, at the root
    for route in routes:
        route.callback = _as_route(route.callback)
    return list(routes), app, namespace


def _as_route(view: Callable[..., Any]) -> Callable[..., Any]:
    @login_not_required  # it asks for a token itself
    @csrf_exempt
    @wraps(view)
    def route(request: HttpRequest, **named: Any) -> Any:
        if (response := view(request, **named)).status_code != 405:
            return response
        methods = ", ".join(sorted(response["Allow"].split(", ")))  # ninja's order is a set's
        refusal = refusals.refusal(405, f"This address takes only {methods}.")
        refusal["Allow"] = methods
        return refusal

    return route


def _nothing_here(request: HttpRequest) -> HttpResponse:
    return refusals.refusal(404, refusals.NOTHING_HERE)
