"""Keeps one queue's processes alive for as long as a `with` block lasts."""

import secrets
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.db import connection

from deepthink_site.supervisor.embedding import embedding_in_background
from deepthink_site.supervisor.models import model_process, runs_local_llm_or_judge
from deepthink_site.supervisor.process import Child
from deepthink_site.supervisor.sweeper import Sweeper
from engine.backends.local.client import ModelProcess
from sessions_app import nudges
from sessions_app.actions import recovery
from sessions_app.library import search_models
from sessions_app.library.embedding import forget_problem
from sessions_app.queue import SERVER_QUEUE

_WATCH_SECONDS = 0.25
_SWEEP_SECONDS = 1.0


class Supervisor:
    """Watches from threads, so that a person may take their time at a prompt."""

    def __init__(self) -> None:
        self._failure: Exception | None = None

    def check(self) -> bool:
        """True while all is well. Raises whatever has ended the supervision."""
        if self._failure:
            raise self._failure
        return True

    @contextmanager
    def repeating(self, duty: Callable[[], None], seconds: float) -> Iterator[None]:
        stopping = threading.Event()

        def repeat() -> None:
            try:
                while not stopping.wait(seconds):
                    duty()
            except Exception as failure:  # noqa: BLE001 - `check` raises it in the main thread
                self._failure = failure
            finally:
                connection.close()

        thread = threading.Thread(target=repeat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()


@contextmanager
def supervised(
    queue: str, stop_cause: str, workers: int | None = None, web: socket.socket | None = None
) -> Iterator[Supervisor]:
    """`stop_cause` is what the sessions that are still running at the end are paused with.

    With 0 `workers`, the jobs are left to other processes.
    """
    nudges.check_set_up()
    is_server, supervisor, children = queue == SERVER_QUEUE, Supervisor(), []
    runner = f"{socket.gethostname()[:60]}-{secrets.token_hex(4)}" if is_server else queue
    variables = {
        "DEEPTHINK_QUEUE": queue,
        "DEEPTHINK_RUNNER": runner,
        "DEEPTHINK_WORKERS": str(workers or settings.WORKERS),
    }
    stack = ExitStack()  # undone from the last to the first: the workers die before the sign-off
    try:
        is_wanted = runs_local_llm_or_judge(is_server) or search_models.are_wanted()
        if models := stack.enter_context(model_process(is_wanted, restarted=True)):
            variables |= models.variables
            children.append(models.child)
            process = ModelProcess(models.url, models.key, lambda *_: None)
            if (for_search := search_models.search_models(process)) and workers != 0:
                forget_problem(for_search.embedder.name)
                stack.enter_context(embedding_in_background(queue, process))
        if web:
            host, port = web.getsockname()
            variables |= {"DEEPTHINK_BOUND_HOST": host, "DEEPTHINK_BOUND_PORT": str(port)}
            children.append(stack.enter_context(Child("web", variables, web)))
        if workers != 0:
            recovery.sign_on(queue, runner)
            stack.callback(recovery.sign_off, queue, runner, stop_cause)
            stack.enter_context(supervisor.repeating(Sweeper(queue, runner), _SWEEP_SECONDS))
            children.append(stack.enter_context(Child("workers", variables)))
        # Apart from the sweeping: a frozen child may hold the lock that the sweeper waits for.
        stack.enter_context(supervisor.repeating(lambda: _keep_alive(children), _WATCH_SECONDS))
        yield supervisor
    finally:
        with _undisturbed():
            stack.close()


def _keep_alive(children: list[Child]) -> None:
    for child in children:
        child.keep_alive()


@contextmanager
def _undisturbed() -> Iterator[None]:
    """An impatient second Ctrl-C must not cut the clean-up short."""
    handlers = {s: signal.signal(s, signal.SIG_IGN) for s in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
