"""Tells other processes over Redis to look now. Without it they find out at their next poll."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import transaction

from engine.errors import BadInput
from engine.extras import install_command

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 0.5
_REST_SECONDS = 5


class Topic(StrEnum):
    JOBS = "deepthink:jobs"
    EVENTS = "deepthink:events"


def check_set_up() -> None:
    if not settings.REDIS_URL:
        return
    if not find_spec("redis"):
        raise BadInput(f"REDIS_URL needs the 'postgres' extra: {install_command('postgres')}")
    try:
        _link(settings.REDIS_URL)
    except ValueError as error:
        raise BadInput("Write REDIS_URL like redis://host:6379") from error


def nudge(topic: Topic) -> None:
    """Once this transaction commits."""
    if settings.REDIS_URL:
        transaction.on_commit(partial(_publish, topic))


def _publish(topic: Topic) -> None:
    if (link := _link(settings.REDIS_URL)).is_up:
        with link.attempt():
            link.client.publish(topic, "")


class Listener:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._subscription: Any = None

    def wait(self, seconds: float) -> None:
        """Returns sooner at a nudge."""
        if settings.REDIS_URL and (link := _link(settings.REDIS_URL)).is_up:
            subscription, self._subscription = self._subscription, None
            with link.attempt():
                if subscription is None:
                    subscription = link.client.pubsub()
                    subscription.subscribe(self._topic)
                while subscription.get_message(timeout=seconds):
                    seconds = 0  # one look serves all that have piled up
                self._subscription = subscription
        else:
            time.sleep(seconds)


class _Link:
    """Rests after a failure, so that a Redis that hangs does not slow every write."""

    def __init__(self, client: "Redis") -> None:
        self.client = client
        self._failed_at = -float("inf")

    @property
    def is_up(self) -> bool:
        return time.monotonic() - self._failed_at > _REST_SECONDS

    @contextmanager
    def attempt(self) -> Iterator[None]:
        from redis import RedisError

        try:
            yield
        except RedisError as error:
            self._failed_at = time.monotonic()
            logger.warning("Going on without Redis: %s", error)


@cache
def _link(url: str) -> _Link:
    from redis import Redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), _TIMEOUT_SECONDS)
    return _Link(Redis.from_url(url, retry=Retry(NoBackoff(), 0), **timeouts))
