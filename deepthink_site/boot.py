"""Gets Django and the database ready, for anything that starts outside `manage.py`."""

import fcntl
from collections.abc import Iterator
from contextlib import closing, contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from deepthink_site import use_settings
from deepthink_site.databases import unusable


def boot() -> None:
    use_settings()
    django.setup()
    with _alone_on_sqlite() if connection.vendor == "sqlite" else _alone_on_postgresql():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _alone_on_sqlite() -> Iterator[None]:
    """A server and a terminal run may start on a new state folder at the same moment."""
    with (settings.HOME / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
        yield


@contextmanager
def _alone_on_postgresql() -> Iterator[None]:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise unusable(error) from error
    with closing(connection), connection.cursor() as cursor:  # closing it frees the lock
        cursor.execute("SET idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(hashtextextended('migrate', 0))")
        yield
