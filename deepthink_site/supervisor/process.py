"""One supervised child, with everything that it forks."""

import atexit
import json
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Self

from django.conf import settings

from deepthink_site.supervisor.frost import Frost
from engine.errors import Outage

logger = logging.getLogger(__name__)

_YOUNG_SECONDS = 10
_MAX_EARLY_DEATHS = 5

_early: dict[str, "subprocess.Popen[bytes]"] = {}


class Child:
    def __init__(
        self, role: str, variables: Mapping[str, str], listener: socket.socket | None = None
    ) -> None:
        """The supervisor holds the listening socket, so connections wait out a restart."""
        self.role = role
        # With the key at hand, a child can start while the database is down.
        self._variables = {**variables, "DEEPTHINK_SECRET_KEY": settings.SECRET_KEY}
        self._descriptors = [listener.fileno()] if listener else []
        self._early_deaths = 0
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def keep_alive(self) -> None:
        if (code := self._process.poll()) is None and not self._frost.is_deep():
            return
        is_young = time.monotonic() - self._started < _YOUNG_SECONDS
        self._early_deaths = self._early_deaths + 1 if is_young and code != -signal.SIGKILL else 0
        if self._early_deaths >= _MAX_EARLY_DEATHS:
            raise Outage(f"The {self.role} process keeps stopping. See {settings.LOG}.")
        logger.info("The %s process has stopped, and is started again", self.role)
        self.kill()
        self._start()

    def kill(self) -> None:
        """At once: all work is saved step by step, and a job may take many minutes."""
        if self._process.stdin is None or self._process.stdin.closed:
            return  # it has been killed before, and its id may be another's by now
        with suppress(ProcessLookupError, PermissionError):  # the group is already gone
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def _start(self) -> None:
        early = _early.pop(self.role, None)
        self._process = early or _spawn(self.role, self._descriptors, self._variables)
        assert self._process.stdin
        with suppress(BrokenPipeError):  # it has died already, which `keep_alive` will see
            os.write(self._process.stdin.fileno(), f"{json.dumps(self._variables)}\n".encode())
        self._started = time.monotonic()
        self._frost = Frost(self._process.pid)


def start_workers_early() -> None:
    """They load their code while this process boots. If it never wants them, they end with it."""
    _early["workers"] = early = _spawn("workers", [], {})
    atexit.register(early.kill)


def _spawn(
    role: str, descriptors: list[int], variables: Mapping[str, str]
) -> "subprocess.Popen[bytes]":
    # -P: a folder called "engine" where the user stands must not be imported.
    command = [sys.executable, "-P", "-m", "deepthink_site.supervisor.child", role]
    to_stderr = settings.LOG == "stderr"
    with nullcontext(sys.stderr) if to_stderr else Path(settings.LOG).open("ab") as log:
        return subprocess.Popen(
            [*command, *map(str, descriptors)],
            env={**os.environ, **variables},  # the C library reads some before Python starts
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            pass_fds=descriptors,
            start_new_session=True,  # a group of its own, which Ctrl-C does not reach
        )
