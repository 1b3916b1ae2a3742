"""One supervised child, with everything that it forks."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress

from django.conf import settings

from engine.errors import Outage

_YOUNG_SECONDS = 10
_MAX_EARLY_DEATHS = 5


class Child:
    def __init__(
        self, role: str, variables: Mapping[str, str], listener: socket.socket | None = None
    ) -> None:
        """The supervisor holds the listening socket, so connections wait out a restart."""
        self.role = role
        self._variables = variables
        self._descriptors = [listener.fileno()] if listener else []
        self._early_deaths = 0
        self._start()

    @property
    def age(self) -> float:
        return time.monotonic() - self._started

    def keep_alive(self) -> None:
        if self._process.poll() is None:
            return
        self._early_deaths = self._early_deaths + 1 if self.age < _YOUNG_SECONDS else 0
        if self._early_deaths >= _MAX_EARLY_DEATHS:
            raise Outage(f"The {self.role} process keeps stopping. See {settings.LOG_FILE}.")
        self.restart()

    def restart(self) -> None:
        self.kill()
        self._start()

    def kill(self) -> None:
        """At once: all work is saved step by step, and q2's own shutdown has no deadline."""
        if self._process.stdin is None or self._process.stdin.closed:
            return  # it has been killed before, and its id may be another's by now
        with suppress(ProcessLookupError, PermissionError):  # the group is already gone
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def _start(self) -> None:
        # -P: a folder called "engine" where the user stands must not be imported.
        command = [sys.executable, "-P", "-m", "deepthink_site.supervisor.child", self.role]
        with settings.LOG_FILE.open("ab") as log:
            self._process = subprocess.Popen(
                [*command, *map(str, self._descriptors)],
                env={**os.environ, "DEEPTHINK_SECRET_KEY": settings.SECRET_KEY, **self._variables},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=self._descriptors,
                start_new_session=True,  # a group of its own, which Ctrl-C does not reach
            )
        self._started = time.monotonic()
