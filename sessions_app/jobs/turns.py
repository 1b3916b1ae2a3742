"""Holds the model calls in flight to one limit, over all workers, and shares it fairly."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from sessions_app.actions.leases import check_held, lease_end
from sessions_app.database import by_clerk, exclusively, sql
from sessions_app.models import Job, Turn
from sessions_app.storage import steadily

_LOOK_SECONDS = 0.05
_LOOKS_PER_CHECK = 20


@contextmanager
def turn(job: Job) -> Iterator[None]:
    if not settings.MAX_CALLS:
        yield
        return
    ticket = _line_up(job)
    try:
        for look in count(1):
            if _is_granted(job, ticket, check=look % _LOOKS_PER_CHECK == 0):
                break
            time.sleep(_LOOK_SECONDS)
        yield
    finally:
        _leave(ticket)


def renew(job: Job) -> None:
    """Even once the job is another's, its calls are still in flight."""
    if settings.MAX_CALLS:
        Turn.objects.filter(job=job, token=job.token).update(until=lease_end())


@by_clerk
@transaction.atomic
def _line_up(job: Job) -> int:
    exclusively("turns")
    ticket = Turn.objects.create(job=job, token=job.token, until=lease_end())
    _grant()
    return ticket.pk


@steadily
def _is_granted(job: Job, ticket: int, check: bool) -> bool:
    if check:  # a worker that died has handed nothing on
        check_held(job)
        with transaction.atomic():
            exclusively("turns")
            _grant()
    return any(row[0] for row in sql("SELECT granted FROM sessions_app_turn WHERE id = %s", ticket))


@steadily
@transaction.atomic
def _leave(ticket: int) -> None:
    exclusively("turns")
    Turn.objects.filter(pk=ticket).delete()
    _grant()


def _grant() -> None:
    """First to the user with the fewest calls in flight, and to their session with the fewest."""
    live = Turn.objects.filter(until__gt=timezone.now()).order_by("pk")
    rows = list(live.values_list("pk", "granted", "job__session__owner", "job__session"))
    waiting = {pk: holders for pk, granted, *holders in rows if not granted}
    in_flight = Counter(holder for _, granted, *holders in rows if granted for holder in holders)
    for _ in range(min(len(waiting), settings.MAX_CALLS - len(rows) + len(waiting))):
        first = min(waiting, key=lambda pk: [in_flight[holder] for holder in waiting[pk]])
        in_flight.update(waiting.pop(first))
        Turn.objects.filter(pk=first).update(granted=True)
