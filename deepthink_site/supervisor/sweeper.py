"""A supervisor's round of the database: it shows life, and takes up what others have lost."""

import logging
import time

from django.db import connection

from sessions_app.actions import leases, recovery
from sessions_app.queue import SERVER_QUEUE
from sessions_app.storage import DATABASE_DOWN, is_disk_full, trouble_in

logger = logging.getLogger(__name__)

_GRACE_SECONDS = leases.RENEW_SECONDS + 1
_OUTAGE_SECONDS = leases.LEASE.total_seconds() / 2


class Sweeper:
    def __init__(self, queue: str, runner: str) -> None:
        self._queue, self._runner = queue, runner
        self._trouble = ""
        self._wrote_at = time.monotonic()
        self._writing_since = self._wrote_at - _GRACE_SECONDS  # it has just booted on the database

    def __call__(self) -> None:
        try:
            self._sweep()
        except DATABASE_DOWN as error:
            if is_disk_full(error) and self._queue != SERVER_QUEUE:
                raise  # somebody is waiting at the terminal
            connection.close()
            if not self._trouble:
                self._trouble = trouble_in(error)
                logger.error("%s Work goes on once that has passed.", self._trouble)
        else:
            if self._trouble:
                logger.warning("The database is back.")
            self._trouble = ""

    def _sweep(self) -> None:
        recovery.show_life(self._queue, self._runner)
        last, self._wrote_at = self._wrote_at, time.monotonic()
        if self._wrote_at - last > _OUTAGE_SECONDS:
            self._writing_since = self._wrote_at
        # While we could not write, neither could the workers: their leases prove nothing yet.
        if self._wrote_at - self._writing_since > _GRACE_SECONDS:
            recovery.sweep(self._queue)
