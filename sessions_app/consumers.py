"""Streams a session's timeline to its page."""

import asyncio
import time
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, QueryDict
from django.utils import translation

from sessions_app.database import by_clerk
from sessions_app.models import Session
from sessions_app.nudges import Listener, Topic
from sessions_app.selectors.access import as_shown, open_to
from sessions_app.selectors.sessions import events_after
from sessions_app.views.timeline import lines_of

_POLL_SECONDS = 0.06
_REST_SECONDS = 0.02  # however fast the nudges come
_EVENTS_PER_MESSAGE = 200
_TRUSTED_SECONDS = 2


class _Pass(NamedTuple):
    is_owner: bool
    issued_at: float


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
        nudges = Listener(Topic.EVENTS)
        try:
            while consumers := list(self.consumers):
                for consumer, news in await asyncio.to_thread(_news_for, consumers):
                    await consumer.tell(news)
                await asyncio.sleep(_REST_SECONDS)
                await asyncio.to_thread(nudges.wait, _POLL_SECONDS)
        finally:
            # Only a failure leaves any. A closed socket reconnects; a silent one would hang.
            for consumer in list(self.consumers):
                await consumer.tell(None)


_poller = _Poller()


class TimelineConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        self.session_id: str = route["session_id"]
        self.seen: int = route["after"]
        self.login: str | None = self.scope["session"].session_key
        asked = QueryDict(self.scope["query_string"]).get("language", "")
        self.language = asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
        self.admitted: _Pass | None = None
        if self._is_same_origin():
            self.admitted = await asyncio.to_thread(by_clerk(_admit), self.login, self.session_id)
        if self.admitted:
            await self.accept()
            _poller.add(self)
        else:
            await self.close()

    async def disconnect(self, code: int) -> None:
        _poller.consumers.discard(self)

    async def tell(self, news: tuple[int, str] | None) -> None:
        """None sends it away."""
        if self not in _poller.consumers:
            return
        if news is None:
            _poller.consumers.discard(self)
            await self.close()
        else:
            self.seen = max(self.seen, news[0])
            await self.send_json({"last": self.seen, "html": news[1]})

    def _is_same_origin(self) -> bool:
        """Browsers send our cookie with another site's socket, even from another port of ours."""
        headers = dict(self.scope["headers"])
        origin = headers.get(b"origin")
        is_public = origin == settings.SITE_URL.encode()  # a proxy may have changed the host
        return origin is None or is_public or urlsplit(origin).netloc == headers.get(b"host")


@by_clerk
def _news_for(
    consumers: Sequence[TimelineConsumer],
) -> list[tuple[TimelineConsumer, tuple[int, str] | None]]:
    """Sockets that watch the same session share the work."""
    watched = Session.objects.filter(pk__in={one.session_id for one in consumers}).order_by()
    newest = dict(watched.values_list("pk", "last_event"))
    admit, lines, news = cache(_admit), cache(_lines), []
    for one in consumers:
        if one.admitted and newest.get(one.session_id, 0) > one.seen:
            if time.monotonic() - one.admitted.issued_at > _TRUSTED_SECONDS:
                one.admitted = admit(one.login, one.session_id)
            view = one.session_id, one.seen, one.language
            news.append((one, lines(*view, one.admitted.is_owner) if one.admitted else None))
    return news


def _admit(login: str | None, session_id: str) -> _Pass | None:
    """As things are now: the user may have logged out since, or lost their share."""
    request = HttpRequest()
    request.session = SessionStore(login)
    if not isinstance(user := get_user(request), User):
        return None
    owner = open_to(user).filter(pk=session_id).values_list("owner", flat=True).first()
    return None if owner is None else _Pass(owner == user.pk, time.monotonic())


def _lines(session_id: str, seen: int, language: str, is_owner: bool) -> tuple[int, str]:
    events = as_shown(events_after(session_id, seen), is_owner)
    with translation.override(language):
        return lines_of(events[:_EVENTS_PER_MESSAGE])
