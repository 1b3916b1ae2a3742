"""Starts the model process, where the set-up needs one."""

import secrets
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from deepthink_site.supervisor.process import Child
from engine.backends.local.client import ModelProcess
from sessions_app import configuration, variables

_TUNING = {
    # By default a model's threads spin long for each other, and crawl when others want a core.
    "GOMP_SPINCOUNT": "5000",
    "TOKENIZERS_PARALLELISM": "false",
    # And glibc hands each layer's buffers back to the kernel, only to fault them in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
}


@dataclass(frozen=True)
class Models:
    child: Child
    url: str
    key: str

    @property
    def variables(self) -> dict[str, str]:
        """How other children find it."""
        return {"DEEPTHINK_MODEL_PROCESS_URL": self.url, "DEEPTHINK_MODEL_PROCESS_KEY": self.key}


@contextmanager
def model_process(is_wanted: bool, restarted: bool = False) -> Iterator[Models | None]:
    """If it will be `restarted` when it dies, requests wait for that. Otherwise they fail."""
    if not is_wanted:
        yield None
        return
    key = secrets.token_urlsafe()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        child = Child("models", {"DEEPTHINK_MODEL_PROCESS_KEY": key} | _TUNING, listener)
        if not restarted:
            listener.close()
        with child:
            yield Models(child, url, key)


@contextmanager
def models_for_command(
    is_wanted: bool, on_progress: Callable[[str, float | None], None]
) -> Iterator[ModelProcess]:
    """For a command that runs no workers. It has no address if it is not wanted."""
    with model_process(is_wanted) as started:
        url, key = (started.url, started.key) if started else ("", "")
        yield ModelProcess(url, key, on_progress)


def runs_local_llm_or_judge(for_server: bool = False) -> bool:
    """A server starts even with no model, and an admin may choose another while it runs."""
    chosen = configuration.current()
    if not for_server:
        chosen.check_installed()
    may_change = for_server and not variables.server_is_fixed()
    return configuration.has_local_extra() and (chosen.needs_model_process or may_change)
