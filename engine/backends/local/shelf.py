"""Loads each local model when it is first asked for, in the background, and keeps it."""

import logging
import math
import os
import threading
import time
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from engine.backends.local.values import Loading, ModelKind
from engine.errors import Outage

logger = logging.getLogger(__name__)

# Search goes on without its models, and would otherwise ask the hub again for every query.
_RETRY_SECONDS = 300


class Shelf:
    def __init__(self, cache: Path, window: int) -> None:
        self._cache = cache
        self._window = window
        self._states: dict[str, Loading] = {}
        self._loaded: dict[str, Any] = {}
        self._retry_at: dict[str, float] = {}
        self._guard = threading.Lock()
        self._one_at_a_time = threading.Lock()  # importing torch from two threads deadlocks

    def __getitem__(self, name: str) -> Any:
        return self._loaded[name]

    def prepare(self, name: str, kind: ModelKind) -> Loading:
        with self._guard:
            if name not in self._states or time.monotonic() > self._retry_at.get(name, math.inf):
                self._states.setdefault(name, Loading())
                self._retry_at.pop(name, None)
                threading.Thread(target=self._load, args=(name, kind), daemon=True).start()
            state = self._states[name]
            if state.error and not kind.is_for_search:
                del self._states[name]  # so that a resumed session tries again
            return state

    def _load(self, name: str, kind: ModelKind) -> None:
        try:
            with nullcontext() if kind.is_for_search else self._one_at_a_time:
                self._loaded[name] = self._open(name, kind)
            self._states[name] = Loading(ready=True)
            return
        except Outage as error:
            self._states[name] = Loading(error=str(error))
        except Exception as error:  # a worker is waiting, and must hear of any end
            logger.exception("Loading %s failed", name)
            self._states[name] = Loading(error=f"Loading {name} failed: {error!r}.")
        if kind.is_for_search:
            self._retry_at[name] = time.monotonic() + _RETRY_SECONDS

    def _open(self, name: str, kind: ModelKind) -> object:
        # Imported here: they take seconds and gigabytes, and most set-ups need only some.
        from engine.backends.local.downloads import checkpoint

        progress = partial(self._report, name)
        if kind is ModelKind.LLM:
            from engine.backends.local.llama import Llama
            from engine.backends.local.weights import gguf_file

            return Llama(gguf_file(name, self._cache, progress), self._window, cores())
        folder = checkpoint(name, self._cache, progress)
        if kind is ModelKind.JUDGE:
            from engine.backends.local.deberta import Deberta

            return Deberta(folder, cores())
        from engine.backends.encoders.models import CrossEncoder, SentenceEmbedder

        return (SentenceEmbedder if kind is ModelKind.EMBEDDER else CrossEncoder)(folder, cores())

    def _report(self, name: str, message: str, fraction: float | None) -> None:
        self._states[name] = replace(self._states[name], message=message, fraction=fraction)


def cores() -> int:
    """Physical cores that we may use: a second thread on a core slows matrix work down."""
    physical = psutil.cpu_count(logical=False) or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else physical
    return min(physical, allowed)
