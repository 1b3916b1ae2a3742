"""Runs one session in the terminal, on a queue and workers of its own."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from deepthink_site.cli import INTERRUPTED, output, prompts
from deepthink_site.cli.files import write_exports
from deepthink_site.cli.overview import show_outcome, show_rework
from deepthink_site.cli.timeline import Timeline
from deepthink_site.supervisor.supervisor import Supervisor, supervised
from engine.errors import BadInput, Unreadable
from engine.options import Layer
from engine.revising import Ask
from engine.rules.caps import Caps
from engine.values import Depth
from engine.web.bounds import Reach
from sessions_app import configuration
from sessions_app.actions import parking, recovery
from sessions_app.actions.audits import start_audit
from sessions_app.actions.caps import change_caps
from sessions_app.actions.collections import add_folder
from sessions_app.actions.endings import retry_session
from sessions_app.actions.reworks import ask_for
from sessions_app.actions.sessions import (
    clean_goal,
    resume_session,
    run_automatically,
    start_session,
)
from sessions_app.actions.steering import retry_thread
from sessions_app.library.files import read_path
from sessions_app.models import ACTIVE, UNFINISHED, Collection, Session, Status
from sessions_app.selectors.access import session_named
from sessions_app.selectors.sessions import has_runner, notices_of

_POLL_SECONDS = 0.1
_EXPORT_SECONDS = 1.0
# The embedded model answers one call at a time, so more would only wait and take memory.
_WORKERS_FOR_EMBEDDED = 3
_STOPPED = "It was stopped in the terminal."


def start(
    user: User,
    goal: str,
    *,
    docs: Sequence[str],
    secondary: Sequence[str],
    auto: bool,
    depth: str | None,
    domain: str,
    language: str,
    caps: Caps,
    reach: Reach,
    layer: Layer,
    as_json: bool,
) -> int:
    goal, queue = clean_goal(goal), _new_queue()
    with transaction.atomic():
        session = start_session(
            user,
            goal,
            collections_at(user, docs, secondary),
            queue,
            depth=Depth(depth) if depth else None,
            auto=auto,
            language=language,
            domain_name=domain,
            caps=caps,
            reach=reach,
            options=layer,
        )
        recovery.show_life(queue)
    output.tell(f"Session {session.pk}", "bold")
    return _run(session, Timeline(session, seen=0), as_json)


def audit(
    user: User,
    file: Path,
    *,
    docs: Sequence[str],
    secondary: Sequence[str],
    fetch: bool,
    as_json: bool,
) -> int:
    try:
        content, queue = read_path(file), _new_queue()
    except Unreadable as problem:
        raise BadInput(f"{file} cannot be audited: {problem}.") from problem
    with transaction.atomic():
        library = collections_at(user, docs, secondary)
        session = start_audit(
            user, file.name, content, library, queue, folder=file.parent, fetch=fetch
        )
        recovery.show_life(queue)
    output.tell(f"Session {session.pk}", "bold")
    return _run(session, Timeline(session, seen=0), as_json)


def follow_up(user: User, session_id: str, question: int, auto: bool, as_json: bool) -> int:
    queue = _new_queue()
    with transaction.atomic():
        session = parking.follow_up(session_named(user, session_id), question, queue, auto)
        recovery.show_life(queue)
    output.tell(f"Session {session.pk}", "bold")
    if session.queue != queue:  # it had been started before
        return resume(user, session.pk, auto, as_json, Caps(), None)
    return _run(session, Timeline(session, seen=0), as_json)


def rework(user: User, session_id: str, kind: Ask, text: str, as_json: bool) -> int:
    session, queue = session_named(user, session_id), _new_queue()
    timeline = Timeline(session, seen=session.last_event)
    with transaction.atomic():
        asked = ask_for(session, user, kind, text, queue)
        recovery.show_life(queue)
    session.refresh_from_db()
    return _run(session, timeline, as_json, partial(show_rework, asked))


def collections_at(user: User, docs: Sequence[str], secondary: Sequence[str]) -> list[Collection]:
    named = [(path, True) for path in docs] + [(path, False) for path in secondary]
    return [add_folder(user, path, primary) for path, primary in named]


def resume(
    user: User, session_id: str, auto: bool, as_json: bool, caps: Caps, retry: int | None
) -> int:
    session = session_named(user, session_id)
    timeline = Timeline(session, seen=session.last_event)
    if retry is not None:
        retry_thread(session, user, retry)
        session.refresh_from_db()
    if is_held(session):
        change_caps(session, caps)
        output.tell(
            "Another process has this session. Following along, to take over if it is gone."
        )
        if auto:
            run_automatically(session.pk, user)
        _follow(session, timeline, lambda: has_runner(session.queue))
        if session.status != Status.RUNNING and session.error != recovery.NO_RUNNER:
            return show_outcome(session, as_json)
    if session.status not in UNFINISHED:
        return show_outcome(session, as_json)
    queue = _new_queue()
    with transaction.atomic():
        resume_session(session.pk, queue, auto=auto, caps=caps, retry_failed=retry is None)
        recovery.show_life(queue)
    session.refresh_from_db()
    return _run(session, timeline, as_json)


def retry(user: User, session_id: str, as_json: bool) -> int:
    session, queue = session_named(user, session_id), _new_queue()
    timeline = Timeline(session, seen=session.last_event)
    with transaction.atomic():
        retry_session(session.pk, user, queue)
        recovery.show_life(queue)
    session.refresh_from_db()
    return _run(session, timeline, as_json)


def _run(
    session: Session,
    timeline: Timeline,
    as_json: bool,
    show: Callable[[Session, bool], int] = show_outcome,
) -> int:
    set_up = configuration.current()
    if set_up.notice and not session.is_audit:
        output.tell(set_up.notice, "dim")
    for notice in notices_of(session):
        output.tell(notice, "yellow")
    try:
        with own_workers(session.queue, _STOPPED) as supervisor:
            _follow(session, timeline, supervisor.check)
    except KeyboardInterrupt:
        session.refresh_from_db()
        show(session, as_json)
        return INTERRUPTED
    return show(session, as_json)


def own_workers(queue: str, stop_cause: str) -> AbstractContextManager[Supervisor]:
    workers = _WORKERS_FOR_EMBEDDED if configuration.current().embedded else None
    return supervised(queue, stop_cause, workers)


def _follow(session: Session, timeline: Timeline, is_attended: Callable[[], bool]) -> None:
    """Until the session ends, pauses, loses its runner, or waits for someone who is not here."""
    exported, due = -1, 0.0
    try:
        while True:
            session.refresh_from_db()
            timeline.catch_up()
            if session.last_event != exported and (
                time.monotonic() > due or session.status != Status.RUNNING
            ):
                write_exports(session)
                exported, due = session.last_event, time.monotonic() + _EXPORT_SECONDS
            if session.status not in ACTIVE:
                return
            attended = is_attended()
            checkpoint = prompts.next_checkpoint(session) if output.has_terminal() else None
            if checkpoint:
                timeline.hide_activity()
                prompts.ask(checkpoint, session.owner)
            elif (session.status == Status.WAITING and not output.has_terminal()) or not attended:
                return
            else:
                timeline.show_activity()
                time.sleep(_POLL_SECONDS)
    finally:
        timeline.hide_activity()


def is_held(session: Session) -> bool:
    return session.status in ACTIVE and has_runner(session.queue)


def _new_queue() -> str:
    return f"terminal-{secrets.token_hex(8)}"
