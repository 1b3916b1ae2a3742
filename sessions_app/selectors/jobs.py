"""Which job runs next, and how far one has come."""

from collections import Counter

from django.db.models import Min, Q, QuerySet

from engine.pipeline import Work
from sessions_app.models import ACTIVE, Job, JobState, LibraryFile, LLMCall, SearchCall, Step


def jobs_of(queue: str) -> QuerySet[Job]:
    return Job.objects.filter(session__queue=queue, session__status__in=ACTIVE)


def waiting_jobs(queue: str) -> QuerySet[Job]:
    """At a cap, only the report may still run."""
    queued = jobs_of(queue).filter(state=JobState.QUEUED)
    return queued.filter(Q(session__at_cap="") | Q(kind=Work.SALVAGE))


def next_in_line(queue: str) -> tuple[str, int] | None:
    """A session and its oldest waiting job.

    Users take turns, and so do the sessions of each: first whoever has the fewest workers, and then
    whoever has gone longest without one.
    """
    by_session = waiting_jobs(queue).values_list("session", "session__owner", "session__clocked_at")
    waiting = list(by_session.annotate(first=Min("pk")).order_by("first"))
    if not waiting:
        return None
    running = jobs_of(queue).filter(state=JobState.RUNNING).values_list("session", "session__owner")
    workers = Counter(holder for holders in running for holder in holders)
    served = {owner: clocked for _, owner, clocked, _ in sorted(waiting, key=lambda row: row[2])}

    def place(row: tuple[str, int, float, int]) -> tuple[float, ...]:
        session, owner, clocked, _ = row
        return workers[owner], served[owner], workers[session], clocked

    session, _, _, job = min(waiting, key=place)
    return session, job


def stored_by(job: Job) -> int:
    """How many things it has stored, over all its tries."""
    records = sum(kind.objects.filter(job=job).count() for kind in (LLMCall, SearchCall, Step))
    if job.kind not in (Work.INDEX, Work.GATHER):
        return records
    return records + LibraryFile.objects.filter(collection__sessions=job.session_id).count()
