"""Domains, which only staff may change, and each user's own settings."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Body, Router

from domains import catalog
from domains.models import Domain
from sessions_app.actions.accounts import set_preferences
from sessions_app.api.common import Json, paged, user_of
from sessions_app.selectors.access import require_staff
from sessions_app.selectors.settings import layer_of

router = Router()


@router.get("/domains", response=list[Json])
@paged
def domains(request: HttpRequest) -> list[Json]:
    return [domain.model_dump(mode="json") for domain in catalog.all_domains()]


@router.get("/domains/{name}")
def read_domain(request: HttpRequest, name: str) -> Json:
    return get_object_or_404(Domain, name=name).value.model_dump(mode="json")


@router.put("/domains/{name}")
def write_domain(request: HttpRequest, name: str, body: Body[Json]) -> Json:
    """The body is the whole domain, as GET gives it."""
    require_staff(user_of(request))
    return catalog.import_domain(body | {"name": name}, "The domain").model_dump(mode="json")


@router.delete("/domains/{name}")
def delete_domain(request: HttpRequest, name: str) -> Json:
    require_staff(user_of(request))
    catalog.delete_domain(get_object_or_404(Domain, name=name).name)
    return {}


@router.get("/settings")
def read_settings(request: HttpRequest) -> Json:
    return dict(layer_of(user_of(request)))


@router.put("/settings")
def write_settings(request: HttpRequest, body: Body[Json]) -> Json:
    """The body is the user's whole layer, with the keys of config.json."""
    set_preferences(user_of(request), body)
    return read_settings(request)
