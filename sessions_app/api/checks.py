from dataclasses import asdict
from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from engine.errors import BadInput
from engine.ports import Reply
from sessions_app.actions.accounts import count_tokens
from sessions_app.api.common import user_of
from sessions_app.checks import Malformed, Row, check_rows, parse_objects
from sessions_app.model_process import shared_models
from sessions_app.selectors.allowances import check_can_spend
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
    parsed, user, replies = list(parse_objects(body.rows)), user_of(request), list[Reply]()
    check_can_spend(user.pk)
    try:
        judge = lone_judge(shared_models(), replies)
        results = list(check_rows(judge, [row for row in parsed if isinstance(row, Row)]))
    finally:
        count_tokens(user, replies)
    malformed = [asdict(row) for row in parsed if isinstance(row, Malformed)]
    return {"results": results, "malformed": malformed}
