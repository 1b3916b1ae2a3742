"""The variables that an admin can also save. The environment overrides what is saved."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings

from sessions_app import logs
from sessions_app.models import SavedVariable

URL, KEY, MODEL = "OPENAI_BASE_URL", "OPENAI_API_KEY", "DEEPTHINK_MODEL"
WINDOW = "DEEPTHINK_CONTEXT_TOKENS"

_on_trial: ContextVar[Mapping[str, str] | None] = ContextVar("on_trial", default=None)


def in_effect() -> dict[str, str]:
    """Only those that are set."""
    trial = _on_trial.get()
    own = dict(saved() if trial is None else trial)
    if server_is_fixed():  # a key must never go to a server that it was not given for
        own = {name: own[name] for name in own.keys() - {URL, KEY, MODEL, WINDOW}}
    logs.conceal(own)
    return own | in_environment()


def saved() -> dict[str, str]:
    return dict(SavedVariable.objects.values_list("name", "value"))


def in_environment() -> dict[str, str]:
    llm = {URL: settings.LLM_URL, KEY: settings.LLM_KEY, MODEL: settings.LLM_NAME}
    given = llm | {WINDOW: settings.LLM_WINDOW} | settings.SERVICE_SETTINGS
    return {name: value for name, value in given.items() if value}


def server_is_fixed() -> bool:
    return bool(settings.LLM_URL or settings.LLM_KEY)


@contextmanager
def on_trial(values: Mapping[str, str]) -> Iterator[None]:
    """This thread sees them as if they were the saved ones."""
    token = _on_trial.set(values)
    try:
        yield
    finally:
        _on_trial.reset(token)
