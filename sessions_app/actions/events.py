"""A session's timeline, and its status, whose every change is on that timeline."""

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from sessions_app.models import Event, EventKind, Session, Status, Step
from sessions_app.queue import SERVER_QUEUE, send_errand


@transaction.atomic
def announce(
    session_id: str,
    kind: EventKind,
    text: str,
    task_id: int | None = None,
    step: Step | None = None,
    fraction: float | None = None,
) -> None:
    # Numbered under the session's row lock, so that none becomes visible before an earlier one.
    session = Session.objects.filter(pk=session_id)
    session.update(last_event=F("last_event") + 1)
    Event.objects.create(
        session_id=session_id,
        number=session.values_list("last_event", flat=True).get(),
        kind=kind,
        text=text,
        task_id=task_id,
        step=step,
        fraction=fraction,
    )


def set_status(session: Session, status: Status, error: str = "") -> None:
    if (session.status, session.error) == (status, error):
        return
    session.status, session.error = status, error
    session.completed_at = timezone.now() if status is Status.COMPLETED else None
    session.save(update_fields=["status", "error", "completed_at"])
    announce(session.pk, EventKind.STATUS, f"{status.label}. {error}".strip())
    # At the terminal, the person is there.
    has_mail = settings.MAIL and session.queue == SERVER_QUEUE
    if has_mail and status in (Status.WAITING, Status.COMPLETED):
        send_errand("notify", session.pk)


def locked(session_id: str) -> Session:
    """The session as it is now, held until the transaction ends."""
    return Session.objects.select_for_update().get(pk=session_id)
