"""django-q2 as a doorbell. What has to be done, and who is doing it, lives in our `Job` rows."""

import logging
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.signing import BadSignature, SignedPackage
from django_q.tasks import async_task

from sessions_app.database import sql
from sessions_app.nudges import Topic, nudge

logger = logging.getLogger(__name__)

SERVER_QUEUE = "server"

_ERRAND = "sessions_app.jobs.errands.run"
_OLDEST_DUE = "SELECT id FROM django_q_ormq WHERE key = %s AND lock <= %s ORDER BY id LIMIT 1"


def ring(queue: str) -> None:
    """Call it in the transaction that queues a job, so that both happen or neither does.

    The message names no job: whoever answers takes the one whose turn it is by then.
    """
    async_task("sessions_app.jobs.runner.run_next", cluster=queue)
    nudge(Topic.JOBS)


def send_errand(name: str, subject: int | str) -> None:
    """Has the server run that function of `jobs.errands`, once this transaction commits."""
    async_task(_ERRAND, name, subject, cluster=SERVER_QUEUE)
    nudge(Topic.JOBS)


def postpone_errand(name: str, subject: int | str, deaths: int, due: datetime) -> QuerySet[OrmQ]:
    """Returns its message, whose `lock` says when it is due."""
    broker = _Later(due)
    async_task(_ERRAND, name, subject, deaths, broker=broker)
    return QuerySet(OrmQ).filter(pk=broker.message_id)


class _Later(ORM):  # type: ignore[misc]
    def __init__(self, due: datetime) -> None:
        super().__init__(SERVER_QUEUE)
        self._due = due

    def enqueue(self, task: str) -> int:
        message = OrmQ.objects.create(key=self.list_key, payload=task, lock=self._due)
        self.message_id = int(message.pk)
        return self.message_id


def take_message(queue: str) -> dict[str, Any] | None:
    """The oldest that is due, as q2's task. It is forgotten as it is handed over.

    q2 would send it again after a fixed time: too soon for a long job, too late for a killed
    one. `actions.recovery` does that from leases instead.
    """
    now = str(connection.ops.adapt_datetimefield_value(timezone.now()))
    while due := sql(_OLDEST_DUE, queue, now):
        for (payload,) in sql("DELETE FROM django_q_ormq WHERE id = %s RETURNING payload", *due[0]):
            try:
                return dict(SignedPackage.loads(payload))
            except BadSignature:
                logger.warning("Dropped a message that was signed with another secret key")
    return None


def messages_of(queue: str) -> QuerySet[OrmQ]:
    return QuerySet(OrmQ).filter(key=queue)
