"""Notices a process that has been stopped, and that may hold a lock which all others need."""

import time
from contextlib import suppress

import psutil

# A little longer than a lease. Counted in looks, so that a laptop's sleep adds nothing.
_LOOKS = 10
_LOOK_SECONDS = 0.95


class Frost:
    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)
        self._looked_at = time.monotonic()
        self._stopped_for = 0

    def is_deep(self) -> bool:
        """Cheap enough to be asked many times a second."""
        if (now := time.monotonic()) - self._looked_at > _LOOK_SECONDS:
            self._looked_at = now
            with suppress(psutil.NoSuchProcess):
                is_running = self._process.status() not in (psutil.STATUS_STOPPED, "zombie")
                self._stopped_for = 0 if is_running else self._stopped_for + 1
        return self._stopped_for >= _LOOKS
