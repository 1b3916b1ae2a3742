"""Loads each local model when it is first asked for, in the background, and keeps it."""

import logging
import os
import threading
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from engine.errors import Outage

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Loading:
    message: str = ""
    fraction: float | None = None
    error: str = ""
    ready: bool = False


class Shelf:
    def __init__(self, cache: Path, window: int) -> None:
        self._cache = cache
        self._window = window
        self._states: dict[str, Loading] = {}
        self._loaded: dict[str, Any] = {}
        self._guard = threading.Lock()
        self._one_at_a_time = threading.Lock()  # importing torch from two threads deadlocks

    def __getitem__(self, name: str) -> Any:
        return self._loaded[name]

    def prepare(self, name: str, is_llm: bool) -> Loading:
        with self._guard:
            if name not in self._states:
                self._states[name] = Loading()
                threading.Thread(target=self._load, args=(name, is_llm), daemon=True).start()
            state = self._states[name]
            if state.error:
                del self._states[name]  # so that a resumed session tries again
            return state

    def _load(self, name: str, is_llm: bool) -> None:
        try:
            with self._one_at_a_time:
                self._loaded[name] = self._open(name, is_llm)
            self._states[name] = Loading(ready=True)
        except Outage as error:
            self._states[name] = Loading(error=str(error))
        except Exception as error:  # a worker is waiting, and must hear of any end
            logger.exception("Loading %s failed", name)
            self._states[name] = Loading(error=f"Loading {name} failed: {error!r}")

    def _open(self, name: str, is_llm: bool) -> object:
        # Imported here: they take seconds and gigabytes, and a hosted set-up never needs them.
        from engine.backends.local import weights

        progress = partial(self._report, name)
        if is_llm:
            from engine.backends.local.llama import Llama

            return Llama(weights.gguf_file(name, self._cache, progress), self._window, cores())
        from engine.backends.local import deberta

        folder = weights.checkpoint(name, self._cache, progress)
        if deberta.is_one(folder):
            return deberta.Deberta(folder, cores())
        from engine.backends.local.classifier import PairClassifier

        return PairClassifier(folder, cores())

    def _report(self, name: str, message: str, fraction: float | None) -> None:
        self._states[name] = replace(self._states[name], message=message, fraction=fraction)


def cores() -> int:
    """Physical cores that we may use: a second thread on a core slows matrix work down."""
    physical = psutil.cpu_count(logical=False) or 1
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else physical
    return min(physical, allowed)
