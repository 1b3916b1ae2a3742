"""Claims a job, runs it outside any transaction, and saves only if the claim is still its own."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection, transaction

from engine.errors import BadInput, BadReply, Outage
from sessions_app.actions import leases
from sessions_app.actions.events import announce
from sessions_app.actions.sessions import pause_session
from sessions_app.jobs.recording import RecordingNotebook
from sessions_app.jobs.work import perform
from sessions_app.models import EventKind, Job, LLMCall

logger = logging.getLogger(__name__)


def run(job_id: int) -> None:
    if (job := leases.claim_job(job_id, settings.QUEUE)) is None:
        return
    try:
        with _heartbeat(job):
            _run_claimed(job)
    except leases.Superseded:
        leases.release(job)
    except (Outage, BadInput) as obstacle:
        _pause(job, str(obstacle))
    except BadReply as failure:
        # Or a retry would replay the same unusable replies.
        LLMCall.objects.filter(job=job, position__startswith=failure.position).update(
            replayable=False
        )
        leases.fail(job, f"{failure} A larger model may do better.")
    except Exception as error:  # a fault of ours must end in a named failure, not in a hang
        logger.exception("%s of session %s failed", job, job.session_id)
        leases.fail(job, f"Internal error in {job.kind}: {error!r:.200}. See {settings.LOG_FILE}.")


def _run_claimed(job: Job) -> None:
    notebook = RecordingNotebook(job)
    save_result = perform(job, notebook)

    def save() -> None:
        for gap in notebook.gaps:
            gap.save()
            text = f"Skipped {gap}" if gap.location else gap.text
            announce(job.session_id, EventKind.WARNING, text, job.task_id)
        save_result()

    leases.finish(job, save)


@transaction.atomic
def _pause(job: Job, cause: str) -> None:
    if leases.release(job):
        pause_session(job.session_id, cause)


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    done = threading.Event()

    def beat() -> None:
        while not done.wait(leases.RENEW_SECONDS):
            leases.renew(job)
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()
