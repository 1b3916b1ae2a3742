"""Asks the pipeline what comes next, and sets that going."""

from typing import Any

from django.utils import timezone

from engine.pipeline import Gate, Move, Run, State, Wait, Work, next_moves
from sessions_app.actions.events import announce, set_status
from sessions_app.models import ACTIVE, EventKind, JobState, Session, Status
from sessions_app.queue import ring


def advance(session: Session) -> None:
    """Call it with the session locked, after anything that may have unblocked work."""
    if session.status not in ACTIVE:
        return
    moves = next_moves(_state(session))
    while waits := [move for move in moves if isinstance(move, Wait) and session.auto]:
        for wait in waits:
            _pass_automatically(session, wait)
        moves = next_moves(_state(session))
    for move in moves:
        if isinstance(move, Run):
            _queue(session, move)
        else:
            _open_checkpoint(session, move)
    if not moves:
        set_status(session, Status.COMPLETED)
    else:
        working = any(isinstance(move, Run) for move in moves)
        set_status(session, Status.RUNNING if working else Status.WAITING)


def _state(session: Session) -> State:
    jobs = session.jobs.filter(state=JobState.DONE)
    decided = session.checkpoints.exclude(decided_at=None)
    done: set[Move] = {Run(Work(job.kind), job.task_id, job.turn) for job in jobs}
    done |= {Wait(Gate(point.kind), point.task_id, point.turn) for point in decided}
    errors = dict(session.tasks.values_list("pk", "error"))
    return State(
        done=frozenset(done),
        tasks=tuple(errors),
        failed_tasks=frozenset(task for task, error in errors.items() if error),
        plans_sent_back=sum(bool(point.feedback) for point in decided),
        is_audit=session.is_audit,
    )


def _queue(session: Session, run: Run) -> None:
    job, created = session.jobs.get_or_create(**_row(run), defaults={"queued_at": timezone.now()})
    if created:
        ring(job, session.queue)


def _open_checkpoint(session: Session, wait: Wait) -> None:
    _, created = session.checkpoints.get_or_create(**_row(wait))
    if created:
        announce(session.pk, EventKind.NOTICE, f"The {wait.gate} waits for you.", wait.task)


def _pass_automatically(session: Session, wait: Wait) -> None:
    passed = {"decided_at": timezone.now(), "automatic": True}
    session.checkpoints.update_or_create(**_row(wait), defaults=passed)


def _row(move: Move) -> dict[str, Any]:
    kind = move.work if isinstance(move, Run) else move.gate
    return {"kind": kind, "task_id": move.task, "turn": move.turn}
