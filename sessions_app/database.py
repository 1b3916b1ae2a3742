"""For code that the engine calls from threads of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread

from django.db import connection


@contextmanager
def borrowed_connection() -> Iterator[None]:
    """Django opens a connection for each thread, and would never close it."""
    try:
        yield
    finally:
        if current_thread() is not main_thread() and not connection.in_atomic_block:
            connection.close()
