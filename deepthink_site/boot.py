"""Gets Django and the database ready, for anything that starts outside `manage.py`."""

import fcntl

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from deepthink_site import use_settings


def boot() -> None:
    use_settings()
    django.setup()
    # A server and a terminal run may start on a new state folder at the same moment.
    with (settings.HOME / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
