"""Claims a job, runs it outside any transaction, and saves only if the claim is still its own."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count

from django.conf import settings
from django.db import transaction

from engine.errors import BadInput, BadReply, CapReached, Outage
from engine.pipeline import Work
from sessions_app import configuration, logs
from sessions_app.actions import leases
from sessions_app.actions.events import announce, locked
from sessions_app.actions.sessions import pause_session
from sessions_app.jobs import turns
from sessions_app.jobs.heartbeat import heartbeat
from sessions_app.jobs.meter import Meter
from sessions_app.jobs.recording import RecordingNotebook
from sessions_app.jobs.work import perform
from sessions_app.models import EventKind, Job, LLMCall, Session
from sessions_app.storage import is_disk_full, persistently, trouble_in

logger = logging.getLogger(__name__)

_LOOKS_PER_RENEWAL = 4


def run_next() -> None:
    if (job := leases.claim_next(settings.QUEUE)) is None:
        return
    began, look = time.monotonic(), partial(_look, job, count(1).__next__)
    with (
        logs.about(job.session_id),
        heartbeat(look, leases.RENEW_SECONDS / _LOOKS_PER_RENEWAL),
        suppress(Session.DoesNotExist),  # it has been deleted meanwhile
    ):
        try:
            _run_claimed(job)
            logger.info("%s ran for %.1f s", job, time.monotonic() - began)
        except Exception as error:  # noqa: BLE001 - it must end in a named failure, not in a hang
            persistently(_end_after)(job, error)


def _look(job: Job, number: Callable[[], int]) -> None:
    if settings.RUNNER and leases.is_unwanted(job):
        logger.info("%s is no longer wanted", job)
        # Nothing else hangs up on the calls in flight. The cluster starts another worker.
        os._exit(0)
    if number() % _LOOKS_PER_RENEWAL == 0:
        leases.renew(job)
        turns.renew(job)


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


def _end_after(job: Job, error: Exception) -> None:
    if isinstance(error, leases.Superseded | CapReached):
        leases.put_back(job)
    elif isinstance(error, Outage | BadInput) or is_disk_full(error):
        _pause(job, trouble_in(error) or str(error))
    elif isinstance(error, BadReply):
        _fail_on_replies(job, error)
    elif trouble := trouble_in(error):
        leases.abandon(job, logs.without_secrets(trouble))
        logger.warning("%s was cut off. %s", job, trouble)
    else:
        what = logs.without_secrets(repr(error))[:200]
        leases.fail(job, f"Internal error in {job.kind}: {what}. See {settings.LOG}.")
        logger.error("%s failed", job, exc_info=error)


@transaction.atomic
def _pause(job: Job, cause: str) -> None:
    locked(job.session_id)
    if leases.release(job):
        logger.warning("%s paused its session. %s", job, cause)
        pause_session(job.session_id, cause)


@transaction.atomic
def _fail_on_replies(job: Job, failure: BadReply) -> None:
    leases.fail(job, f"{failure} A larger model may do better.")
    logger.warning("%s failed. %s", job, failure)
    # Or a retry would replay the same unusable replies.
    for position in failure.positions:
        LLMCall.objects.filter(job=job, position__startswith=position).update(replayable=False)
