"""`deepthink doctor`."""

from collections.abc import Iterator
from dataclasses import asdict

from deepthink_site.cli import output
from deepthink_site.cli.checking import running_models
from engine.errors import DeepthinkError
from sessions_app import diagnosis
from sessions_app.diagnosis import Check, Health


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
    yield from diagnosis.of_web()
    try:
        with running_models() as local:
            yield from diagnosis.of_models(local)
    except DeepthinkError as problem:
        yield Check("model", Health.FAILS, str(problem))
