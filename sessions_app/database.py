"""What Django leaves to us: connections in threads of our own, locks and plain SQL."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, wraps
from threading import current_thread, main_thread
from typing import Any, ParamSpec, TypeVar

from django.db import Error, connection

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@contextmanager
def borrowed_connection() -> Iterator[None]:
    """Django opens a connection for each thread, and would never close it."""
    try:
        yield
    finally:
        if current_thread() is not main_thread() and not connection.in_atomic_block:
            connection.close()


def by_clerk(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Runs brief work on the one thread that a process keeps for it. Not within a transaction.

    Dozens of threads that each open a connection and wait for the write lock take longer than the
    pages that they fetch.
    """

    def attempt(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return work(*args, **options)
        except Error:
            connection.close()  # it may be broken, and the next work opens another
            raise

    @wraps(work)
    def handed_over(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        return _clerk(os.getpid()).submit(attempt, *args, **options).result()

    return handed_over


def exclusively(name: str) -> None:
    """Makes transactions that give the same name take turns, from here to their end.

    For a check and a write that have no row to lock. On SQLite all writers take turns anyway.
    """
    assert connection.in_atomic_block
    if connection.vendor == "postgresql":
        sql("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", name)


def sql(statement: str, *values: str | float) -> list[Any]:
    """For what runs several times for every page: the ORM would take ten times as long."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def sql_for_each(statement: str, rows: Sequence[Sequence[str | float | bytes]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)


@cache
def _clerk(process: int) -> ThreadPoolExecutor:
    """By process, since a fork does not copy threads."""
    return ThreadPoolExecutor(1)
