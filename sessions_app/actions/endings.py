"""Cancelling a session, trying it again, putting it away and deleting it."""

import shutil
from functools import partial

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from engine.errors import BadInput
from sessions_app.actions.collections import drop_if_unused
from sessions_app.actions.events import locked, set_status
from sessions_app.actions.memory import erase_recalls
from sessions_app.actions.sessions import resume_session
from sessions_app.actions.unchecked import judge_again
from sessions_app.actions.versions import drop_old_copies, lock_collection
from sessions_app.erasing import erase_after_commit
from sessions_app.errors import Stale
from sessions_app.library import index
from sessions_app.models import UNFINISHED, JobState, LooseTokens, Receipt, Session, Status
from sessions_app.selectors.access import sessions_of
from sessions_app.selectors.allowances import tokens_in
from sessions_app.selectors.sessions import fell_short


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
    """Takes up a cancelled session, and whatever failed or went unchecked in a stopped one."""
    session = locked(session_id)
    if session.is_active or (session.status == Status.COMPLETED and not fell_short(session)):
        raise Stale(_("This session has not stopped short, so there is nothing to retry."))
    set_status(session, Status.PAUSED, f"{user} is trying it again.")
    judge_again(session)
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
    _delete_session(session)
    erase_recalls(session.owner_id)
    erase_after_commit()


def _delete_session(session: Session) -> None:
    session_id = session.pk  # deleting clears it
    collections = list(session.collections.order_by("pk"))
    for collection in collections:  # or a worker could be keeping a version for it just now
        lock_collection(collection)
    if tokens := tokens_in(job__session=session):
        LooseTokens.objects.create(user_id=session.owner_id, tokens=tokens)
    session.delete()
    for collection in collections:
        if not drop_if_unused(collection):
            drop_old_copies(collection)
    # An id from 0.1.0 has words of the goal.
    Receipt.objects.filter(made=session_id).update(made="")
    LogEntry.objects.filter(object_repr=f"link to {session_id}").delete()
    remove_files_after_commit(session_id)


def remove_files_after_commit(session_id: str) -> None:
    """Those that the terminal wrote for the session."""
    folder = settings.HOME / "sessions" / session_id
    transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))


@transaction.atomic
def delete_user(user: User) -> None:
    for session_id in sessions_of(user).values_list("pk", flat=True):
        _delete_session(locked(session_id))
    for collection in user.collection_set.all():
        index.drop(collection)
    user.delete()
    erase_after_commit()
