"""Keeps one queue's processes alive for as long as a `with` block lasts."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from django.db import connection

from deepthink_site.supervisor.models import model_process
from deepthink_site.supervisor.process import Child
from sessions_app.actions import recovery

_TICK_SECONDS = 0.5
_STALL = timedelta(seconds=20)


class Supervisor:
    """Watches from a thread, so that a person may take their time at a prompt."""

    def __init__(self, queue: str, workers: Child, others: list[Child]) -> None:
        recovery.sign_on(queue)
        self._queue = queue
        self._workers = workers
        self._children = [workers, *others]
        self._failure: Exception | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def check(self) -> bool:
        """True while all is well. Raises whatever has ended the supervision."""
        if self._failure:
            raise self._failure
        return True

    def stop(self, cause: str) -> None:
        self._stopping.set()
        self._thread.join()
        for child in self._children:
            child.kill()
        recovery.sign_off(self._queue, cause)

    def _watch(self) -> None:
        try:
            while not self._stopping.wait(_TICK_SECONDS):
                self._tick()
        except Exception as failure:  # noqa: BLE001 - `check` raises it in the main thread
            self._failure = failure
        finally:
            connection.close()

    def _tick(self) -> None:
        for child in self._children:
            child.keep_alive()
        recovery.sweep(self._queue)
        # A worker that is killed while it holds q2's queue lock leaves the cluster alive but deaf.
        settled = self._workers.age > _STALL.total_seconds()
        if settled and recovery.is_stalled(self._queue, _STALL):
            self._workers.restart()


@contextmanager
def supervised(
    queue: str, stop_cause: str, workers: int | None = None, web: socket.socket | None = None
) -> Iterator[Supervisor]:
    """`stop_cause` is what the sessions that are still running at the end are paused with."""
    variables = {"DEEPTHINK_QUEUE": queue} | (
        {"DEEPTHINK_WORKERS": str(workers)} if workers else {}
    )
    others = []
    with ExitStack() as stack:
        if models := stack.enter_context(model_process(restarted=True, for_server=bool(web))):
            variables |= models.variables
            others.append(models.child)
        if web:
            host, port = web.getsockname()
            variables |= {"DEEPTHINK_BOUND_HOST": host, "DEEPTHINK_BOUND_PORT": str(port)}
            others.append(Child("web", variables, web))
        supervisor = Supervisor(queue, Child("workers", variables), others)
        try:
            yield supervisor
        finally:
            with _undisturbed():
                supervisor.stop(stop_cause)


@contextmanager
def _undisturbed() -> Iterator[None]:
    """An impatient second Ctrl-C must not cut the clean-up short."""
    handlers = {s: signal.signal(s, signal.SIG_IGN) for s in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
