"""Work that belongs to no session's research, and that a page should not wait for."""

import logging
from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User

from engine.errors import Outage
from sessions_app.actions import leases, mail
from sessions_app.actions.collections import finish_reading
from sessions_app.actions.library import refresh
from sessions_app.errors import NotFound
from sessions_app.jobs.heartbeat import heartbeat
from sessions_app.models import Collection, Session
from sessions_app.queue import postpone_errand

logger = logging.getLogger(__name__)

_MAX_DEATHS = 3


def run(name: str, subject: int | str, deaths: int = 0) -> None:
    """A copy of its message is kept from falling due for as long as this worker lives."""
    if deaths >= _MAX_DEATHS:
        logger.error("Gave up on the errand %s of %s, which lost %s workers", name, subject, deaths)
        if name == "index":
            Collection.objects.filter(pk=subject).update(is_indexing=False)
        return
    copy = postpone_errand(name, subject, deaths + 1, leases.lease_end())
    with heartbeat(lambda: copy.update(lock=leases.lease_end()), leases.RENEW_SECONDS):
        _ERRANDS[name](subject)
    copy.delete()


def index(pk: int) -> None:
    chosen = Collection.objects.filter(pk=pk)
    try:
        for collection in chosen:
            refresh(collection)
            finish_reading(collection)
    except (NotFound, Outage) as problem:
        logger.warning("Collection %s could not be read: %s", pk, problem)
        chosen.update(is_indexing=False)


def notify(session_id: str) -> None:
    if session := Session.objects.filter(pk=session_id).first():
        mail.notify(session)


def send_reset(user_id: int) -> None:
    for user in User.objects.filter(pk=user_id):
        mail.send_reset(user)


_ERRANDS: dict[str, Callable[[Any], None]] = {
    errand.__name__: errand for errand in (index, notify, send_reset)
}
