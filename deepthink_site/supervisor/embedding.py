"""A supervisor's thread that has vectors made, so that no worker is taken up by it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from engine.backends.local.client import ModelProcess
from engine.errors import DeepthinkError
from sessions_app.library.embedding import embed_some, next_collection
from sessions_app.library.search_models import search_models

logger = logging.getLogger(__name__)

_IDLE_SECONDS = 0.5
_AFTER_FAILURE_SECONDS = 30


@contextmanager
def embedding_in_background(queue: str, process: ModelProcess) -> Iterator[None]:
    stopping = threading.Event()

    def repeat() -> None:
        pause = 0.0
        while not stopping.wait(pause):
            try:
                pause = 0 if _step(queue, process) else _IDLE_SECONDS
            except Exception as failure:  # research goes on by words, whatever is wrong here
                if not stopping.is_set():
                    is_named = isinstance(failure, DeepthinkError)
                    logger.info("Vectors cannot be made: %s", failure, exc_info=not is_named)
                connection.close()
                pause = _AFTER_FAILURE_SECONDS
        connection.close()

    # It is not waited for at the end: its batch may be queued behind a language model's reply.
    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _step(queue: str, process: ModelProcess) -> bool:
    if not (models := search_models(process)):
        return False
    collection = next_collection(queue, models.embedder.name)
    return collection is not None and embed_some(collection, models)
