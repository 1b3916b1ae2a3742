"""Domains, which only an admin may change, and each user's own settings."""

from typing import Any

from django.http import HttpRequest
from ninja import Router
from ninja.errors import HttpError

from domains import catalog
from engine.errors import BadInput
from engine.options import AUTO, Options, checked
from sessions_app.api.sessions import Json, user_of
from sessions_app.models import Preferences
from sessions_app.selectors.settings import layer_of, parsed_json

router = Router()


@router.get("/domains")
def domains(request: HttpRequest) -> list[Json]:
    return [domain.model_dump(mode="json") for domain in catalog.all_domains()]


@router.get("/domains/{name}")
def read_domain(request: HttpRequest, name: str) -> Json:
    return catalog.domain(name).model_dump(mode="json")


@router.put("/domains/{name}")
def write_domain(request: HttpRequest, name: str) -> Json:
    """The body is the whole domain, as GET gives it."""
    _require_admin(request)
    return catalog.import_domain(_body(request) | {"name": name}, "The domain").model_dump(
        mode="json"
    )


@router.delete("/domains/{name}")
def delete_domain(request: HttpRequest, name: str) -> Json:
    _require_admin(request)
    catalog.delete_domain(name)
    return {}


@router.get("/settings")
def read_settings(request: HttpRequest) -> Json:
    return dict(layer_of(user_of(request)))


@router.put("/settings")
def write_settings(request: HttpRequest) -> Json:
    """The body is the user's whole layer, with the keys of config.json."""
    if (name := checked(Options, _body(request), "The settings").default_domain) != AUTO:
        catalog.domain(name)
    Preferences.objects.update_or_create(
        user=user_of(request), defaults={"options": _body(request)}
    )
    return read_settings(request)


def _body(request: HttpRequest) -> dict[str, Any]:
    if not isinstance(body := parsed_json(request.body, "The body"), dict):
        raise BadInput("The body must be a JSON object.")
    return body


def _require_admin(request: HttpRequest) -> None:
    if not user_of(request).has_perm("domains.change_domain"):
        raise HttpError(403, "Only an admin may change a domain.")
