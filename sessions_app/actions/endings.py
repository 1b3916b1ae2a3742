"""Cancelling a session, trying it again, putting it away and deleting it."""

import shutil
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from engine.errors import BadInput
from sessions_app.actions.collections import drop_if_unused
from sessions_app.actions.events import locked, set_status
from sessions_app.actions.sessions import resume_session
from sessions_app.errors import Stale
from sessions_app.library import index
from sessions_app.models import UNFINISHED, JobState, LooseTokens, Status
from sessions_app.selectors.access import sessions_of
from sessions_app.selectors.allowances import tokens_in


@transaction.atomic
def cancel_session(session_id: str, user: User) -> None:
    """What it has paid for stays, in case it is tried again."""
    session = locked(session_id)
    if session.status == Status.COMPLETED:
        raise Stale(_("This session has finished, so there is nothing to cancel."))
    if session.status in UNFINISHED:
        session.jobs.filter(state=JobState.RUNNING).update(state=JobState.QUEUED)
        set_status(session, Status.CANCELLED, f"{user} cancelled it.")


@transaction.atomic
def retry_session(session_id: str, user: User, queue: str) -> None:
    """Takes up a cancelled session, and whatever has failed in any that is not running."""
    session = locked(session_id)
    has_failure = session.tasks.filter(skipped=False).exclude(error="").exists()
    if session.is_active or (session.status == Status.COMPLETED and not has_failure):
        raise Stale(_("This session has not stopped short, so there is nothing to retry."))
    set_status(session, Status.PAUSED, f"{user} is trying it again.")
    resume_session(session.pk, queue)


@transaction.atomic
def set_archived(session_id: str, archived: bool) -> None:
    session = locked(session_id)
    if archived and session.is_active:
        raise BadInput(_("This session is still under way. Pause or cancel it first."))
    session.archived = archived
    session.save(update_fields=["archived"])


@transaction.atomic
def delete_session(session_id: str) -> None:
    """With its memories, the pages that it read, and the files that the terminal wrote for it."""
    session = locked(session_id)
    collections = list(session.collections.all())
    if tokens := tokens_in(job__session=session):
        LooseTokens.objects.create(user_id=session.owner_id, tokens=tokens)
    session.delete()
    for collection in collections:
        drop_if_unused(collection)
    folder = settings.HOME / "sessions" / session_id
    transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))


@transaction.atomic
def delete_user(user: User) -> None:
    for session_id in sessions_of(user).values_list("pk", flat=True):
        delete_session(session_id)
    for collection in user.collection_set.all():
        index.drop(collection)
    user.delete()
