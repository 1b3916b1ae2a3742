"""`deepthink doctor`."""

import math
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import chain

from deepthink_site.cli import output
from deepthink_site.cli.checking import running_models
from engine.errors import DeepthinkError
from sessions_app import configuration, diagnosis, model_diagnosis, variables
from sessions_app.diagnosis import Check, Health

_SECONDS = 60


def doctor(as_json: bool) -> int:
    checks = []
    for check in _checks():
        checks.append(check)
        if not as_json:
            output.result(f"{check.health:<8}{check.name}: {check.detail}")
    if as_json:
        output.result_json([asdict(check) for check in checks])
    return int(any(check.health is Health.FAILS for check in checks))


def _checks() -> Iterator[Check]:
    yield from diagnosis.of_folders()
    try:
        for check in chain(diagnosis.of_web(), _of_models()):
            yield replace(check, detail=variables.with_field_names(check.detail))
    except DeepthinkError as problem:
        yield Check("model", Health.FAILS, variables.with_field_names(str(problem)))


def _of_models() -> Iterator[Check]:
    chosen = configuration.current()
    chosen.check_installed()
    if lost := variables.lost_notice():
        yield Check("saved keys", Health.FAILS, lost)
    if models := model_diagnosis.models_at(chosen.server, math.inf):
        yield Check("the server's models", Health.WORKS, ", ".join(map(str, models)))
    with running_models() as local:
        # A model that runs here may have to be downloaded first.
        seconds = math.inf if chosen.embedded else _SECONDS
        yield (model := model_diagnosis.of_model(chosen, local, models, time.monotonic() + seconds))
        if model.health is not Health.FAILS or chosen.judge == "nli":
            seconds = math.inf if chosen.needs_model_process else _SECONDS
            yield model_diagnosis.of_judge(chosen, local, time.monotonic() + seconds)
