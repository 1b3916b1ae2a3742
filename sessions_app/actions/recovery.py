"""What a supervisor keeps doing so that nothing stays lost."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engine.errors import DeepthinkError
from sessions_app.actions import leases
from sessions_app.actions.collections import read_outdated, read_soon
from sessions_app.actions.events import announce
from sessions_app.actions.sessions import pause_session, resume_session
from sessions_app.database import exclusively
from sessions_app.models import Collection, EventKind, Job, JobState, Runner, Session, Status, Turn
from sessions_app.queue import SERVER_QUEUE, messages_of, ring
from sessions_app.selectors.jobs import waiting_jobs
from sessions_app.selectors.sessions import has_runner

logger = logging.getLogger(__name__)

SERVER_STOPPED = "The server was stopped. It goes on when the server starts again."
NO_RUNNER = "Nothing is running it. Its work so far is saved."

_UNANSWERED = timedelta(seconds=1)


def show_life(queue: str, runner: str = "") -> None:
    """A queue that has only one runner gives it its own name."""
    name, until = runner or queue, leases.lease_end()
    if not Runner.objects.filter(name=name).update(alive_until=until):
        Runner.objects.get_or_create(name=name, defaults={"queue": queue, "alive_until": until})


@transaction.atomic
def sign_on(queue: str, runner: str) -> None:
    exclusively("runners")
    Runner.objects.filter(alive_until__lt=timezone.now()).delete()
    Turn.objects.filter(until__lt=timezone.now() - timedelta(hours=1)).delete()
    show_life(queue, runner)
    if queue == SERVER_QUEUE and not messages_of(queue).exists():  # as after a restore
        for collection in Collection.objects.filter(is_indexing=True):
            read_soon(collection)
    if queue == SERVER_QUEUE:
        read_outdated()
    for session in Session.objects.filter(queue=queue, status=Status.PAUSED, error=SERVER_STOPPED):
        try:
            resume_session(session.pk, queue, retry_failed=False)
        except DeepthinkError as obstacle:
            announce(session.pk, EventKind.WARNING, str(obstacle))


@transaction.atomic
def sign_off(queue: str, runner: str, cause: str) -> None:
    """Call it once the runner's workers are dead. The last one of a queue pauses its sessions."""
    exclusively("runners")
    Runner.objects.filter(name=runner).delete()
    if not has_runner(queue):
        for session in Session.objects.filter(queue=queue, status=Status.RUNNING):
            pause_session(session.pk, cause)
    for job in _running().filter(worker__startswith=f"{runner}:"):
        leases.put_back(job)
    if queue != SERVER_QUEUE:
        messages_of(queue).delete()


def sweep(queue: str) -> None:
    now = timezone.now()
    lapsed = _running().filter(session__queue=queue, lease_until__lt=now)
    for job_id in lapsed.values_list("pk", flat=True):
        _reclaim(lapsed.filter(pk=job_id), "It stopped answering: killed, frozen or cut off.")
    # A message dies with a worker that had taken it but not yet claimed a job.
    if not messages_of(queue).filter(lock__lte=now).exists():
        for _ in range(waiting_jobs(queue).filter(queued_at__lt=now - _UNANSWERED).count()):
            ring(queue)
    pause_orphans()


def bury(worker: str, cause: str) -> None:
    """A worker that is known to be dead need not be waited for until its lease ends."""
    _reclaim(_running().filter(worker=worker), cause)


def pause_orphans() -> None:
    """A terminal run that was killed could not say so. The server's own sessions wait for it."""
    alive = Runner.objects.filter(alive_until__gt=timezone.now()).values("queue")
    orphans = Session.objects.filter(status=Status.RUNNING).exclude(queue__in=alive)
    for session_id in orphans.exclude(queue=SERVER_QUEUE).values_list("pk", flat=True):
        pause_session(session_id, NO_RUNNER)


def _running() -> QuerySet[Job]:
    return Job.objects.filter(state=JobState.RUNNING)


def _reclaim(jobs: QuerySet[Job], cause: str) -> None:
    """What a frozen worker has locked is left to a later sweep, which must not stand still."""
    if not jobs.exists():
        return
    with transaction.atomic():
        sessions = Session.objects.filter(pk__in=jobs.values("session"))
        ours = sessions.select_for_update(no_key=True, skip_locked=True).values_list("pk")
        jobs = jobs.filter(session__in=[pk for (pk,) in ours])
        for job in jobs.select_for_update(no_key=True, skip_locked=True, of=["self"]):
            logger.info("%s lost its worker. %s", job, cause, extra={"session": job.session_id})
            leases.abandon(job, cause)
