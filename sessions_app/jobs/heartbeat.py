"""A sign of life, given from a thread for as long as some work lasts."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection

from sessions_app.storage import DATABASE_DOWN


@contextmanager
def heartbeat(beat: Callable[[], object], seconds: float) -> Iterator[None]:
    done = threading.Event()

    def keep_beating() -> None:
        while not done.wait(seconds):
            try:
                beat()
            except DATABASE_DOWN:
                connection.close()  # leases are given time to be renewed once it is back
        connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        done.set()
