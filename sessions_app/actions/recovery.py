"""What a supervisor keeps doing so that nothing stays lost."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engine.errors import DeepthinkError
from sessions_app.actions import leases
from sessions_app.actions.collections import read_soon
from sessions_app.actions.events import announce
from sessions_app.actions.sessions import pause_session, resume_session
from sessions_app.models import (
    ACTIVE,
    Collection,
    EventKind,
    Job,
    JobState,
    Runner,
    Session,
    Status,
)
from sessions_app.queue import SERVER_QUEUE, is_ringing, ring, silence

SERVER_STOPPED = "The server was stopped. It goes on when the server starts again."
NO_RUNNER = "Nothing is running it. Its work so far is saved."

_MAX_DEATHS = 3
_UNANSWERED = timedelta(seconds=3)


def show_life(queue: str) -> None:
    Runner.objects.update_or_create(queue=queue, defaults={"alive_until": leases.lease_end()})


def sign_on(queue: str) -> None:
    Runner.objects.filter(alive_until__lt=timezone.now()).delete()
    show_life(queue)
    if queue == SERVER_QUEUE:
        for collection in Collection.objects.filter(is_indexing=True):
            read_soon(collection)
    for session in Session.objects.filter(queue=queue, status=Status.PAUSED, error=SERVER_STOPPED):
        try:
            resume_session(session.pk, queue)
        except DeepthinkError as obstacle:
            announce(session.pk, EventKind.WARNING, str(obstacle))


@transaction.atomic
def sign_off(queue: str, cause: str) -> None:
    """Call it once the runner's workers are dead."""
    Runner.objects.filter(queue=queue).delete()
    silence(queue)
    for session in Session.objects.filter(queue=queue, status=Status.RUNNING):
        pause_session(session.pk, cause)


def sweep(queue: str) -> None:
    show_life(queue)
    jobs = _jobs(queue)
    for job in jobs.filter(state=JobState.RUNNING, lease_until__lt=timezone.now()):
        _reclaim(job, queue)
    # A message dies with a cluster that had taken it but not yet started its job.
    if not is_ringing(queue):
        for job in jobs.filter(state=JobState.QUEUED, queued_at__lt=timezone.now() - _UNANSWERED):
            ring(job, queue)
    pause_orphans()


def pause_orphans() -> None:
    """A terminal run that was killed could not say so. The server's own sessions wait for it."""
    alive = Runner.objects.filter(alive_until__gt=timezone.now()).values("queue")
    orphans = Session.objects.filter(status=Status.RUNNING).exclude(queue__in=alive)
    for session_id in orphans.exclude(queue=SERVER_QUEUE).values_list("pk", flat=True):
        pause_session(session_id, NO_RUNNER)


def is_stalled(queue: str, patience: timedelta) -> bool:
    """Whether work has waited that long with no worker busy."""
    jobs = _jobs(queue)
    since = timezone.now() - patience
    return (
        jobs.filter(state=JobState.QUEUED, queued_at__lt=since).exists()
        and not jobs.filter(lease_until__gt=since).exists()
    )


def _jobs(queue: str) -> QuerySet[Job]:
    return Job.objects.filter(session__queue=queue, session__status__in=ACTIVE)


@transaction.atomic
def _reclaim(job: Job, queue: str) -> None:
    lapsed = Job.objects.filter(pk=job.pk, state=JobState.RUNNING, lease_until__lt=timezone.now())
    if not lapsed.update(deaths=job.deaths + 1):
        return
    if job.deaths + 1 >= _MAX_DEATHS:
        leases.fail(job, f"Its worker died {_MAX_DEATHS} times at the same point of {job.kind}.")
    else:
        leases.put_back(job)
        ring(job, queue)
