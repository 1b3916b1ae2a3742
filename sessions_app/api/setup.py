"""The model and the search service, which only an admin may see or choose."""

from dataclasses import asdict

from django.http import HttpRequest
from ninja import Field, Router

from sessions_app import variables
from sessions_app.actions.setup import Choice, save_choice, try_choice
from sessions_app.api.common import Json, Strict, user_of
from sessions_app.providers import NO_SEARCH, saved_choice
from sessions_app.selectors.access import require_admin
from sessions_app.wiring import shared_models

router = Router()


class Chosen(Strict):
    """A key is never given back. An empty one means the saved one."""

    provider: str
    url: str = ""
    model: str = Field("", max_length=200)
    window: str = Field("", max_length=9)
    key: str = ""
    search: str = NO_SEARCH
    search_url: str = ""
    search_key: str = ""


@router.get("/setup")
def read_setup(request: HttpRequest) -> Json:
    require_admin(user_of(request))
    return {**saved_choice(), "overridden": list(variables.in_environment())}


@router.put("/setup")
def write_setup(request: HttpRequest, body: Chosen) -> Json:
    require_admin(user_of(request))
    save_choice(Choice(**body.model_dump()))
    return read_setup(request)


@router.post("/setup/test")
def try_setup(request: HttpRequest, body: Chosen) -> Json:
    """Makes real calls, and saves nothing."""
    require_admin(user_of(request))
    return {"checks": list(map(asdict, try_choice(Choice(**body.model_dump()), shared_models())))}
