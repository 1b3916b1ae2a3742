"""`deepthink --list`. Scripts poll it, so it imports as little as it can."""

from django.contrib.auth.models import User

from deepthink_site.cli.output import result, result_json, tell
from engine.text.sentences import one_line
from sessions_app.models import Status
from sessions_app.selectors.access import sessions_of


def list_sessions(user: User, as_json: bool) -> int:
    if sessions_of(user).filter(status=Status.RUNNING).exists():
        from sessions_app.actions.recovery import pause_orphans

        pause_orphans()
    rows = list(sessions_of(user).values("id", "goal", "status"))
    if as_json:
        result_json(rows)
    elif not rows:
        tell('No sessions yet. Start one with: deepthink "GOAL" --docs PATH')
    else:
        width = max(len(row["id"]) for row in rows)
        for row in rows:
            result(f"{row['id']:<{width}}  {row['status']:<9}  {one_line(row['goal'])[:80]}")
    return 0
