"""Asks the pipeline what comes next, and sets that going."""

from collections import Counter
from typing import Any

from django.utils import timezone

from engine.errors import BadPlan
from engine.pipeline import Gate, Move, Run, State, Strand, Wait, Work, next_moves
from sessions_app.actions.events import announce, set_status
from sessions_app.actions.plans import approve_plan
from sessions_app.actions.versions import release_versions
from sessions_app.models import ACTIVE, Brief, EventKind, JobState, Round, Session, Status
from sessions_app.queue import ring
from sessions_app.selectors.doubts import in_doubt
from sessions_app.selectors.plans import estimate_of, plan_of
from sessions_app.selectors.thinking import cycles_called_for


def advance(session: Session) -> None:
    """Call it with the session locked, after anything that may have unblocked work."""
    if session.status not in ACTIVE:
        return
    if session.at_cap and session.jobs.filter(state=JobState.RUNNING).exists():
        return  # they are still judging what they have drafted
    moves = next_moves(_state(session))
    while [
        m
        for m in moves
        if isinstance(m, Wait) and _needs_nobody(session, m) and _passed(session, m)
    ]:
        moves = next_moves(_state(session))
    for move in moves:
        if isinstance(move, Run):
            _queue(session, move)
        else:
            _open_checkpoint(session, move)
    if moves:
        working = any(isinstance(move, Run) for move in moves)
        set_status(session, Status.RUNNING if working else Status.WAITING)
    elif session.at_cap:
        cap = f"{getattr(session.caps, session.at_cap):,.10g} {session.at_cap}"
        set_status(session, Status.PAUSED, f"It was cut short at its cap of {cap}. Raise the cap.")
    else:
        set_status(session, Status.COMPLETED)
        release_versions(session)


def _state(session: Session) -> State:
    jobs = session.jobs.filter(state=JobState.DONE)
    decided = session.checkpoints.exclude(decided_at=None)
    done: set[Move] = {Run(Work(job.kind), job.task_id, job.turn, job.thread_id) for job in jobs}
    done |= {Wait(Gate(point.kind), point.task_id, point.turn) for point in decided}
    return State(
        done=frozenset(done),
        threads=_strands(session),
        plans_sent_back=sum(point.sent_back for point in decided),
        reopened=session.reopened,
        requests=session.reworks.count(),
        at_cap=bool(session.at_cap),
        is_audit=session.is_audit,
    )


def _strands(session: Session) -> tuple[Strand, ...]:
    alive = list(session.tasks.alive().values_list("thread", "pk"))
    rounds = Round.objects.filter(thread__session=session)
    searching = Counter(rounds.filter(task=None).values_list("thread", flat=True))
    verifying = Counter(rounds.exclude(task=None).values_list("task", flat=True))
    cycles = cycles_called_for(session)
    councils = set(session.tasks.exclude(debate=None).values_list("pk", flat=True))
    branching = set(session.tasks.filter(branches_out=True).values_list("pk", flat=True))
    return tuple(
        Strand(
            id=thread,
            tasks=tuple(task for own, task in alive if own == thread),
            rounds=searching[thread],
            verify_rounds=verifying,
            cycles=cycles,
            branching=branching,
            councils=councils,
        )
        for thread in session.threads.order_by("priority", "pk").values_list("pk", flat=True)
    )


def _queue(session: Session, run: Run) -> None:
    _, created = session.jobs.get_or_create(**_row(run), defaults={"queued_at": timezone.now()})
    if created:
        ring(session.queue)


def _open_checkpoint(session: Session, wait: Wait) -> None:
    _, created = session.checkpoints.get_or_create(**_row(wait))
    if created:
        announce(session.pk, EventKind.NOTICE, f"The {wait.gate} waits for you.", wait.task)


def _needs_nobody(session: Session, wait: Wait) -> bool:
    return session.auto or (session.options.checkpoints == "doubt" and not in_doubt(session, wait))


def _passed(session: Session, wait: Wait) -> bool:
    """Auto mode passes every checkpoint, except that of a plan which fails the gate."""
    try:
        if wait.gate is Gate.PLAN:
            approve_plan(session)
            announce(session.pk, EventKind.NOTICE, _cost(session))
    except BadPlan as refusal:
        announce(session.pk, EventKind.WARNING, f"The plan cannot run as it is. {refusal}")
        return False
    passed = {"decided_at": timezone.now(), "automatic": True, "decided_by": session.automated_by}
    session.checkpoints.update_or_create(**_row(wait), defaults=passed)
    return True


def _cost(session: Session) -> str:
    """Nobody has seen the plan's checkpoint, which shows the same."""
    brief = Brief.objects.get(session=session)
    is_capped = session.max_dollars and session.price
    cap = f" It pauses at ${session.max_dollars:,.2f}." if is_capped else ""
    return f"Estimate: {estimate_of(brief, plan_of(brief))}.{cap}"


def _row(move: Move) -> dict[str, Any]:
    place: dict[str, Any] = {"task_id": move.task, "turn": move.turn}
    if isinstance(move, Run):
        return place | {"kind": move.work, "thread_id": move.thread}
    return place | {"kind": move.gate}
