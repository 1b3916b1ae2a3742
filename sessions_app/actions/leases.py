"""A job's life. Any job may be delivered twice, so only its newest token may end it."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, When
from django.utils import timezone

from engine.pipeline import Work
from sessions_app.actions.advance import advance
from sessions_app.actions.events import announce, locked, set_status
from sessions_app.actions.findings import fail_task
from sessions_app.models import ACTIVE, EventKind, Job, JobState, Session, Status

LEASE = timedelta(seconds=8)
RENEW_SECONDS = 2


class Superseded(Exception):
    """The job is no longer this worker's to run: its session has stopped, or another has it."""


def lease_end() -> datetime:
    return timezone.now() + LEASE


@transaction.atomic
def claim_job(job_id: int, queue: str) -> Job | None:
    job = Job.objects.filter(pk=job_id)
    open_to_us = job.filter(state=JobState.QUEUED, session__status__in=ACTIVE, session__queue=queue)
    open_to_us = open_to_us.filter(Q(session__at_cap="") | Q(kind=Work.SALVAGE))
    if open_to_us.update(state=JobState.RUNNING, token=F("token") + 1, lease_until=lease_end()):
        claimed = job.select_related("session", "task__session").get()
        _count_time(claimed)
        return claimed
    return None


def renew(job: Job) -> None:
    if _held(job).update(lease_until=lease_end()):
        _count_time(job)


def check_held(job: Job) -> None:
    if not _held(job).filter(session__status__in=ACTIVE).exists():
        raise Superseded


def release(job: Job) -> bool:
    """False where it was no longer ours to give back."""
    return bool(_held(job).update(state=JobState.QUEUED, queued_at=timezone.now()))


@transaction.atomic
def put_back(job: Job, save: Callable[[], None] | None = None) -> None:
    """It will be run again. At a cap, the report waits for the last job to be put back."""
    session = locked(job.session_id)
    if release(job) and save:
        save()
    if session.at_cap:
        advance(session)


@transaction.atomic
def finish(job: Job, save: Callable[[], None]) -> None:
    """Saves the result and queues what follows, all or nothing."""
    session = locked(job.session_id)
    if _held(job).update(state=JobState.DONE, finished_at=timezone.now()):
        _count_time(job)
        save()
        advance(session)


@transaction.atomic
def fail(job: Job, cause: str) -> None:
    session = locked(job.session_id)
    if not _held(job).update(state=JobState.FAILED, error=cause, finished_at=timezone.now()):
        return
    tasks = list(session.tasks.alive().filter(Q(pk=job.task_id) | Q(thread=job.thread_id)))
    for task in tasks:
        fail_task(task, cause)
    if tasks and session.tasks.alive().exists():
        what = f"The thread “{job.thread}”" if job.thread else "This task"
        announce(session.pk, EventKind.WARNING, f"{what} failed. {cause}", job.task_id)
        advance(session)
    else:
        set_status(session, Status.FAILED, cause)


def _count_time(job: Job) -> None:
    """A running job does this at every renewal, so a longer silence was a time when none ran."""
    now = time.time()
    since = Case(
        When(clocked_at__gt=now - 2 * RENEW_SECONDS, then=now - F("clocked_at")), default=0.0
    )
    Session.objects.filter(pk=job.session_id).update(seconds=F("seconds") + since, clocked_at=now)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, token=job.token, state=JobState.RUNNING)
