from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from ninja import Router, Schema

from engine.backends.local.client import ModelProcess
from engine.errors import BadInput
from sessions_app.checks import Malformed, Row, check_rows, parse_objects
from sessions_app.wiring import lone_judge

# The caller waits, and a local judge takes about a third of a second for each.
MAX_ROWS = 200

router = Router()


class Rows(Schema):
    rows: list[Any]


@router.post("/check")
def check(request: HttpRequest, body: Rows) -> dict[str, list[dict[str, Any]]]:
    """Rows are as for `deepthink check`. A malformed one is named, and the others are judged."""
    if len(body.rows) > MAX_ROWS:
        raise BadInput(f"A request takes at most {MAX_ROWS} rows. Send them in parts.")
    parsed = list(parse_objects(body.rows))
    local = ModelProcess(settings.MODEL_PROCESS_URL, settings.MODEL_PROCESS_KEY, lambda *_: None)
    return {
        "results": list(check_rows(lone_judge(local), [r for r in parsed if isinstance(r, Row)])),
        "malformed": [asdict(row) for row in parsed if isinstance(row, Malformed)],
    }
