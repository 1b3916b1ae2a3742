"""Streams a session's timeline to its page."""

import asyncio
import time
from collections.abc import Iterable
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, QueryDict
from django.utils import translation

from sessions_app.models import Session
from sessions_app.selectors.access import as_shown, open_to
from sessions_app.selectors.sessions import events_after
from sessions_app.views.timeline import lines_of

_POLL_SECONDS = 0.1
_EVENTS_PER_MESSAGE = 200
_TRUSTED_SECONDS = 2


class _Poller:
    """One query for all of a process's sockets: a poller for each would keep a core busy."""

    def __init__(self) -> None:
        self.consumers: set[TimelineConsumer] = set()
        self._task: asyncio.Task[None] | None = None

    def add(self, consumer: "TimelineConsumer") -> None:
        self.consumers.add(consumer)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._poll())

    async def _poll(self) -> None:
        try:
            while consumers := list(self.consumers):
                newest = await database_sync_to_async(_newest)({c.session_id for c in consumers})
                for consumer in consumers:
                    if newest.get(consumer.session_id, 0) > consumer.seen:
                        await consumer.send_news()
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            # Only a failure leaves any. A closed socket reconnects; a silent one would hang.
            for consumer in list(self.consumers):
                await consumer.close()


_poller = _Poller()


class TimelineConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        self.session_id: str = route["session_id"]
        self.seen: int = route["after"]
        asked = QueryDict(self.scope["query_string"]).get("language", "")
        self.language = asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
        if self._is_same_origin() and await database_sync_to_async(self._may_watch)():
            await self.accept()
            _poller.add(self)
        else:
            await self.close()

    async def disconnect(self, code: int) -> None:
        _poller.consumers.discard(self)

    async def send_news(self) -> None:
        if (news := await database_sync_to_async(self._news)()) is None:
            _poller.consumers.discard(self)
            await self.close()
            return
        self.seen = max(self.seen, news[0])
        await self.send_json({"last": self.seen, "html": news[1]})

    def _is_same_origin(self) -> bool:
        """Browsers send our cookie with another site's socket, even from another port of ours."""
        headers = dict(self.scope["headers"])
        origin = headers.get(b"origin")
        is_public = origin == settings.SITE_URL.encode()  # a proxy may have changed the host
        return origin is None or is_public or urlsplit(origin).netloc == headers.get(b"host")

    def _may_watch(self) -> bool:
        """As things are now: the user may have logged out since, or lost their share."""
        request = HttpRequest()
        request.session = SessionStore(self.scope["session"].session_key)
        user, self._checked_at = get_user(request), time.monotonic()
        if not isinstance(user, User):
            return False
        owner = open_to(user).filter(pk=self.session_id).values_list("owner", flat=True).first()
        self._is_owner = owner == user.pk
        return owner is not None

    def _news(self) -> tuple[int, str] | None:
        if time.monotonic() - self._checked_at > _TRUSTED_SECONDS and not self._may_watch():
            return None
        events = as_shown(events_after(self.session_id, self.seen), self._is_owner)
        with translation.override(self.language):
            return lines_of(events[:_EVENTS_PER_MESSAGE])


def _newest(session_ids: Iterable[str]) -> dict[str, int]:
    return dict(Session.objects.filter(pk__in=session_ids).values_list("pk", "last_event"))
