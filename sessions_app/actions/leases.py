"""A job's life. Any job may be delivered twice, so only its newest token may end it."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from sessions_app.actions.advance import advance
from sessions_app.actions.events import announce, locked, set_status
from sessions_app.actions.findings import fail_task
from sessions_app.models import ACTIVE, EventKind, Job, JobState, Status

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
    if open_to_us.update(state=JobState.RUNNING, token=F("token") + 1, lease_until=lease_end()):
        return job.select_related("session", "task__session").get()
    return None


def renew(job: Job) -> None:
    _held(job).update(lease_until=lease_end())


def check_held(job: Job) -> None:
    if not _held(job).filter(session__status__in=ACTIVE).exists():
        raise Superseded


def release(job: Job) -> bool:
    """False where it was no longer ours to give back."""
    return bool(_held(job).update(state=JobState.QUEUED, queued_at=timezone.now()))


@transaction.atomic
def finish(job: Job, save: Callable[[], None]) -> None:
    """Saves the result and queues what follows, all or nothing."""
    session = locked(job.session_id)
    if _held(job).update(state=JobState.DONE, finished_at=timezone.now()):
        save()
        advance(session)


@transaction.atomic
def fail(job: Job, cause: str) -> None:
    session = locked(job.session_id)
    if not _held(job).update(state=JobState.FAILED, error=cause, finished_at=timezone.now()):
        return
    if job.task:
        job.task.refresh_from_db()
        fail_task(job.task, cause)
    if job.task and session.tasks.filter(error="").exists():
        announce(session.pk, EventKind.WARNING, f"This task failed. {cause}", job.task_id)
        advance(session)
    else:
        set_status(session, Status.FAILED, cause)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, token=job.token, state=JobState.RUNNING)
