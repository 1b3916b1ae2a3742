"""Work that belongs to no session's research, and that a page should not wait for."""

import logging

from django.contrib.auth.models import User

from engine.errors import Outage
from sessions_app.actions import mail
from sessions_app.actions.library import refresh
from sessions_app.models import Collection, Session

logger = logging.getLogger(__name__)


def index(pk: int) -> None:
    chosen = Collection.objects.filter(pk=pk)
    try:
        for collection in chosen:
            refresh(collection)
    except Outage as problem:
        logger.warning("Collection %s could not be read: %s", pk, problem)
    finally:
        chosen.update(is_indexing=False)


def notify(session_id: str) -> None:
    if session := Session.objects.filter(pk=session_id).first():
        mail.notify(session)


def send_reset(user_id: int) -> None:
    for user in User.objects.filter(pk=user_id):
        mail.send_reset(user)
