"""django-q2 as a doorbell. What has to be done, and who is doing it, lives in our `Job` rows."""

from django_q.brokers.orm import ORM
from django_q.models import OrmQ
from django_q.tasks import async_task

from sessions_app.models import Job

SERVER_QUEUE = "server"


class WakeUpBroker(ORM):  # type: ignore[misc]
    def dequeue(self) -> list[tuple[int, str]]:
        """Forgets a message as it hands it over.

        q2 would send it again after a fixed time: too soon for a long job, too late for a killed
        one. `actions.recovery` does that from leases instead.
        """
        messages = list(super().dequeue() or [])
        for message_id, _ in messages:
            self.delete(message_id)
        return messages


def ring(job: Job, queue: str) -> None:
    """Call it in the transaction that queues the job, so that both happen or neither does."""
    async_task("sessions_app.jobs.runner.run", job.pk, cluster=queue)


def send_errand(name: str, *ids: int | str) -> None:
    """Has the server run that function of `jobs.errands`, once this transaction commits."""
    async_task(f"sessions_app.jobs.errands.{name}", *ids, cluster=SERVER_QUEUE)


def is_ringing(queue: str) -> bool:
    return bool(OrmQ.objects.filter(key=queue).exists())


def silence(queue: str) -> None:
    OrmQ.objects.filter(key=queue).delete()
