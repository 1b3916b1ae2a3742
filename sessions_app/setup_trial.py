"""Set-up's Test: real calls to what an admin has typed, within one limit on time."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from engine.backends.llm.model_list import ListedModel
from sessions_app import configuration, diagnosis, model_diagnosis, variables
from sessions_app.actions.setup import Choice, values_of
from sessions_app.configuration import Configuration
from sessions_app.diagnosis import Check, Health
from sessions_app.model_process import shared_models
from sessions_app.web import services

SECONDS = 15.0
_GRACE_SECONDS = 1.0


@dataclass(frozen=True)
class Trial:
    checks: list[Check]
    models: list[ListedModel]
    """Those that the server lists."""


def try_choice(choice: Choice) -> Trial:
    """Nothing is saved, and no model is downloaded for it."""
    deadline = time.monotonic() + SECONDS
    with variables.on_trial(values_of(choice)):
        chosen = configuration.current()
        searchers = [one for one in services.searchers() if one.name == choice.search]
    language = translation.get_language() or "en"
    pool = ThreadPoolExecutor(initializer=translation.activate, initargs=(language,))
    of_server = pool.submit(_of_server, chosen, choice.lacks_model, deadline)
    searches = {pool.submit(diagnosis.of_search, one): one for one in searchers}
    # Each call has a limit of its own, but looking up a host's name has none.
    futures: list[Future[Any]] = [of_server, *searches]
    wait(futures, deadline + _GRACE_SECONDS - time.monotonic())
    pool.shutdown(wait=False)
    trial = of_server.result() if of_server.done() else Trial([_silent("model")], [])
    checks = trial.checks + [
        search.result() if search.done() else _silent(f"{service.title} search")
        for search, service in searches.items()
    ]
    return Trial([replace(c, detail=variables.as_labels(c.detail)) for c in checks], trial.models)


def _of_server(chosen: Configuration, lacks_model: bool, deadline: float) -> Trial:
    if chosen.embedded:
        return Trial([], [])
    local, models = shared_models(), model_diagnosis.models_at(chosen.server, deadline)
    if lacks_model and models:
        choose = _("Choose one of the server's models for DEEPTHINK_MODEL, and test again.")
        return Trial([Check("model", Health.FAILS, choose)], models)
    checks = [model_diagnosis.of_model(chosen, local, models, deadline)]
    if checks[0].health is Health.FAILS and time.monotonic() >= deadline:
        return Trial([_silent(checks[0].name)], models)  # the call had only the time that was left
    if checks[0].health is not Health.FAILS and not chosen.needs_model_process:
        checks.append(model_diagnosis.of_judge(chosen, local, deadline))
    return Trial(checks, models)


def _silent(name: str) -> Check:
    return Check(name, Health.FAILS, f"It did not answer within {SECONDS:.0f} s.")
