"""Claims a job, runs it outside any transaction, and saves only if the claim is still its own."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import connection, transaction

from engine.errors import BadInput, BadReply, CapReached, Outage
from engine.pipeline import Work
from sessions_app import configuration
from sessions_app.actions import leases
from sessions_app.actions.events import announce
from sessions_app.actions.sessions import pause_session
from sessions_app.jobs.meter import Meter
from sessions_app.jobs.recording import RecordingNotebook
from sessions_app.jobs.work import perform
from sessions_app.models import EventKind, Job, LLMCall, Session

logger = logging.getLogger(__name__)


def run(job_id: int) -> None:
    if (job := leases.claim_job(job_id, settings.QUEUE)) is None:
        return
    with suppress(Session.DoesNotExist):  # it has been deleted meanwhile
        _run_to_an_end(job)


def _run_to_an_end(job: Job) -> None:
    try:
        with _heartbeat(job):
            _run_claimed(job)
    except (leases.Superseded, CapReached):
        leases.put_back(job)
    except (Outage, BadInput) as obstacle:
        _pause(job, str(obstacle))
    except BadReply as failure:
        # Or a retry would replay the same unusable replies.
        for position in failure.positions:
            LLMCall.objects.filter(job=job, position__startswith=position).update(replayable=False)
        leases.fail(job, f"{failure} A larger model may do better.")
    except Exception as error:  # a fault of ours must end in a named failure, not in a hang
        leases.fail(job, f"Internal error in {job.kind}: {error!r:.200}. See {settings.LOG_FILE}.")
        logger.exception("%s of session %s failed", job, job.session_id)


def _run_claimed(job: Job) -> None:
    notebook = RecordingNotebook(job, job.task_id)
    meter = Meter(job, llm_judges=configuration.current().judge != "nli")
    try:
        save_result = perform(job, notebook, meter)
    except Outage:
        if meter.refused:  # claims that went unjudged for the cap look like a judge that is down
            raise CapReached from None
        raise

    def save() -> None:
        for gap in notebook.gaps:
            gap.save()
            text = f"Skipped {gap}" if gap.location else gap.text
            announce(job.session_id, EventKind.WARNING, text, gap.task_id)
        save_result()

    if meter.refused:
        leases.put_back(job, save_result if job.kind == Work.GENERATE else None)
    else:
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
