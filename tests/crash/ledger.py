"""What a session has stored, without ids and times, so that two sessions can be compared."""

import re
from collections import Counter, defaultdict

from tests.crash.rig import moment

_SCHEMA = re.compile(r"\nJSON schema of the reply: .*\n?")
_SECONDS = re.compile(r"\d+ of \d+ s\b|\d+ min\b")
_OF_JOBS = "JOIN sessions_app_job job ON job.id = own.job_id WHERE job.session_id = ?"
_OF_TASKS = "JOIN sessions_app_task task ON task.id = own.task_id WHERE task.session_id = ?"
_QUERIES = {
    "claims": f"SELECT own.text, own.verdict FROM sessions_app_claim own {_OF_TASKS}",
    "steps": f"SELECT own.kind, own.text FROM sessions_app_step own {_OF_JOBS}",
    "calls": f"SELECT DISTINCT job.id, position, prompt FROM sessions_app_llmcall own {_OF_JOBS}",
    "events": "SELECT kind, text FROM sessions_app_event WHERE session_id = ? AND kind<>'progress'",
    "jobs": "SELECT kind, turn, state FROM sessions_app_job WHERE session_id = ?",
}


def contents(rig, session):
    rows = {name: rig.rows(query, session) for name, query in _QUERIES.items()}
    rows["calls"] = [(re.sub(r"task-\d+", "task", at), prompt) for _, at, prompt in rows["calls"]]
    rows["events"] = [(kind, _SECONDS.sub("", text)) for kind, text in rows["events"]]
    return {name: Counter(found) for name, found in rows.items()}


def event_numbers(rig, session):
    query = "SELECT number FROM sessions_app_event WHERE session_id = ? ORDER BY number"
    return [number for (number,) in rig.rows(query, session)]


def paid_in_vain(rig):
    """Requests that came when every call with their prompt was stored, or that none ever was."""
    stored_at = defaultdict(dict)
    query = "SELECT llm, prompt, job_id, position, created_at FROM sessions_app_llmcall ORDER BY id"
    for llm, prompt, *place, created in rig.rows(query):
        stored_at[llm, prompt.strip()].setdefault(tuple(place), moment(created))

    def last_stored(asked):
        prompt = _SCHEMA.sub("", asked.prompt).strip()
        return max(stored_at[asked.model, prompt].values(), default=0)

    return [asked for asked in rig.model.asked if asked.began > last_stored(asked)]
