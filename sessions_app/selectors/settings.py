"""The layers of settings: defaults, config.json, site, domain, user and session."""

import json

from django.conf import settings
from django.contrib.auth.models import User

from domains import catalog
from engine.domain import Domain
from engine.errors import BadInput, Unreadable
from engine.options import AUTO, Layer, Options, checked, layered
from engine.rules.fields import detect
from engine.text.decoding import decode_json
from sessions_app.models import Preferences


def settings_for(user: User, goal: str, own: Layer) -> tuple[Domain, Options]:
    """`own` is the session's layer. All but the domain's own have a say in which domain it is."""
    below, above = (_config_file(), layer_of(None)), (layer_of(user), own)
    name = layered(*below, *above).default_domain
    is_open = name.strip().lower() in (AUTO, "")
    domain = catalog.domain(detect(goal, catalog.all_domains()) if is_open else name)
    return domain, layered(*below, domain.options, *above)


def layer_of(user: User | None) -> Layer:
    return Preferences.objects.filter(user=user).values_list("options", flat=True).first() or {}


def parsed_json(data: bytes, where: str) -> object:
    try:
        return json.loads(decode_json(data))
    except json.JSONDecodeError as error:
        raise BadInput(f"{where} is not JSON: {error.msg}, on line {error.lineno}.") from error
    except Unreadable as problem:
        raise BadInput(f"{where} cannot be read: {problem}.") from problem


def _config_file() -> Layer:
    path = settings.HOME / "config.json"
    if not path.is_file() or not (data := path.read_bytes()).strip():
        return {}
    return checked(Options, parsed_json(data, str(path)), str(path)).model_dump(exclude_unset=True)
