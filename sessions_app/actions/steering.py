"""What a person may still change once the plan is approved."""

from typing import TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from engine.errors import BadInput, BadPlan
from engine.plans import MAX_TOPIC_CHARACTERS
from engine.rules.planning import edits
from engine.rules.planning.topics import sub_question
from engine.values import Phase, Stop
from sessions_app.actions.advance import advance
from sessions_app.actions.events import announce, locked
from sessions_app.actions.parking import park
from sessions_app.actions.plans import save_new_tasks, save_thread
from sessions_app.actions.reports import reopen, write_report
from sessions_app.actions.rounds import call_first_rounds, take_stock
from sessions_app.actions.sessions import forgive, resume_session
from sessions_app.actions.typed import checked_text
from sessions_app.errors import NotFound, Stale
from sessions_app.models import Brief, EventKind, Job, JobState, Session, Status, Task, Thread
from sessions_app.queue import ring
from sessions_app.selectors.plans import brief_of, has_rounds_ahead, plan_of, remit_of, threads_of
from sessions_app.words import word

Row = TypeVar("Row", Task, Thread)

_NO_ROOM = "It does not fit into the plan's threads and remaining rounds."


@transaction.atomic
def add_task(session: Session, user: User, topic: str, queue: str = "") -> Task | None:
    """None where it has been parked instead."""
    session = locked(session.pk)
    _refuse_during_rework(session)
    brief, remit, threads = _approved(session), remit_of(session), list(threads_of(session))
    topic, before = checked_text(topic, _("The task"), MAX_TOPIC_CHARACTERS), plan_of(brief)
    searching = [index for index, thread in enumerate(threads) if has_rounds_ahead(thread)]
    ended = [t for t in threads if t.stop_reason not in ("", Stop.BY_PERSON) and not t.has_failure]
    spare = sum(thread.round_budget - thread.rounds_used for thread in ended)
    try:
        plan = edits.with_task(before, sub_question(topic, remit.depth), searching, spare, remit)
    except BadPlan as refusal:
        if faults := [problem.message for problem in refusal.problems if problem.name == "topic"]:
            raise BadInput(faults[0]) from refusal
        park(session, topic, _NO_ROOM)
        return None
    for thread, planned in zip(threads, plan.threads, strict=False):
        save_new_tasks(brief, thread, planned)
    for planned in plan.threads[len(threads) :]:
        save_thread(brief, planned)
    task = session.tasks.get(topic=topic)
    session.parked.filter(text__iexact=topic, follow_up=None).delete()
    call_first_rounds(task.thread)
    announce(session.pk, EventKind.NOTICE, f"{user} added this task: {topic}", task.pk)
    _go_on(session, queue)
    return task


@transaction.atomic
def skip_task(session: Session, user: User, pk: int) -> None:
    session = locked(session.pk)
    _approved(session)
    task = _one_of(session.tasks.all(), pk)
    if task.skipped or task.phase == Phase.SYNTHESIZED or session.status == Status.COMPLETED:
        raise BadInput(
            _("Task %(id)s has ended already, so there is nothing to skip.") % {"id": pk}
        )
    task.skipped, task.skipped_by, task.stop_reason = True, user, Stop.SKIPPED
    task.save()
    task.checkpoints.filter(decided_at=None).delete()
    _drop(task.jobs.all())
    if not task.thread.tasks.filter(skipped=False).exists():
        _drop(task.thread.jobs.all())
    announce(session.pk, EventKind.NOTICE, f"{user} skipped this task.", task.pk)
    take_stock(task.thread_id)
    if session.report:  # the one that was written at a cap
        write_report(session)
    advance(session)


@transaction.atomic
def stop_thread(session: Session, user: User, pk: int) -> None:
    """The round under way ends, and its claims are still critiqued and verified."""
    session = locked(session.pk)
    _approved(session)
    thread = _one_of(session.threads.all(), pk)
    if thread.stop_reason:
        raise BadInput(_("Thread %(id)s has stopped already.") % {"id": pk})
    thread.stop_reason = Stop.BY_PERSON
    thread.save(update_fields=["stop_reason"])
    announce(session.pk, EventKind.NOTICE, f"{user} stopped the thread “{thread}”.")


@transaction.atomic
def retry_thread(session: Session, user: User, pk: int, queue: str = "") -> None:
    """The other threads stay as they are, whether they have finished or failed."""
    session = locked(session.pk)
    thread = _one_of(session.threads.all(), pk)
    _refuse_if_cancelled(session)
    _refuse_during_rework(session)
    if not thread.has_failure:
        raise BadInput(
            _("Nothing has failed in thread %(id)s, so there is nothing to retry.") % {"id": pk}
        )
    jobs = session.jobs.filter(Q(thread=thread) | Q(task__thread=thread))
    for _job in jobs.filter(state=JobState.FAILED):
        ring(session.queue)
    forgive(jobs, thread.tasks.all())
    announce(session.pk, EventKind.NOTICE, f"{user} is trying the thread “{thread}” again.")
    _go_on(session, queue)


def _go_on(session: Session, queue: str) -> None:
    """A session that had ended goes to `queue` or, without one, is left to be resumed."""
    had_ended = session.status in (Status.COMPLETED, Status.FAILED)
    if not session.at_cap:  # there, the report stays until the cap is raised
        reopen(session)
    if had_ended and queue:
        resume_session(session.pk, queue, retry_failed=False)
    else:
        advance(session)


def _refuse_during_rework(session: Session) -> None:
    if waiting := session.reworks.filter(finished=False).first():
        raise BadInput(
            _("The report's %(kind)s is still being worked on. Let it finish first.")
            % {"kind": word(waiting.kind)}
        )


def _refuse_if_cancelled(session: Session) -> None:
    if session.status == Status.CANCELLED:
        raise Stale(_("This session has been cancelled."))


def _approved(session: Session) -> Brief:
    _refuse_if_cancelled(session)
    brief = brief_of(session)
    if brief is None or brief.approved_at is None:
        raise BadInput(
            _("This session has no approved plan. Edit a waiting one at its checkpoint.")
        )
    return brief


def _one_of(rows: QuerySet[Row], pk: int) -> Row:
    known = rows.in_bulk()
    if pk not in known:
        refusal = (
            _("This session has no task %(id)s. Its tasks: %(known)s.")
            if rows.model is Task
            else _("This session has no thread %(id)s. Its threads: %(known)s.")
        )
        raise NotFound(refusal % {"id": pk, "known": ", ".join(map(str, known))})
    return known[pk]


def _drop(jobs: QuerySet[Job]) -> None:
    jobs.exclude(state=JobState.DONE).update(state=JobState.DROPPED)
