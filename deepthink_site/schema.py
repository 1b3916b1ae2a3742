"""The database's tables, at this release or at an earlier one."""

import fcntl
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from django.apps.registry import Apps
from django.conf import settings
from django.core.management.sql import emit_post_migrate_signal, emit_pre_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

Migration = tuple[str, str]
"""Its app and its name."""


class History:
    """The migrations that this release has, and those that the database has had."""

    def __init__(self) -> None:
        self._loader = MigrationLoader(connection)
        self.applied: set[Migration] = set(self._loader.applied_migrations)
        self.known: set[Migration] = set(self._loader.disk_migrations)
        for squashed in self._loader.replacements.values():
            self.known.update(squashed.replaces)

    @property
    def is_behind(self) -> bool:
        return not self.applied.issuperset(self._loader.graph.nodes)

    def apps(self) -> Apps:
        """With the models as they were when the last of the applied migrations was written."""
        return self._loader.project_state(sorted(self.applied & set(self._loader.graph.nodes))).apps


def tables_of(apps: Apps) -> list[type[Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


@contextmanager
def alone() -> Iterator[None]:
    """One process at a time may look at the tables in order to change them."""
    if connection.vendor == "sqlite":
        with (settings.HOME / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA journal_mode=WAL")
            yield
    else:
        with closing(connection):  # which frees the lock
            with connection.cursor() as cursor:
                cursor.execute("SET idle_in_transaction_session_timeout = 0")
                cursor.execute("SELECT pg_advisory_lock(hashtextextended('migrate', 0))")
            yield


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """SQLite can alter tables only where its checks were off before the transaction began."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


@contextmanager
def creating(apps: Apps) -> Iterator[None]:
    """The block may fill the new tables. Their indexes are built and their keys checked after."""
    with connection.schema_editor(atomic=False) as editor:
        for model in tables_of(apps):
            if not model._meta.auto_created:
                editor.create_model(model)
        yield


def drop(apps: Apps) -> None:
    with connection.schema_editor(atomic=False) as editor:
        for model in tables_of(apps):
            if not model._meta.auto_created:
                editor.delete_model(model)


def record(applied: Collection[Migration]) -> None:
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    recorder.flush()
    for app, name in sorted(applied):
        recorder.record_applied(app, name)


def migrate() -> None:
    # PostgreSQL alters no table whose rows still wait to be checked, as after a data migration.
    executor = MigrationExecutor(connection, lambda *_: connection.check_constraints())
    latest = executor.loader.graph.leaf_nodes()
    if plan := executor.migration_plan(latest):
        emit_pre_migrate_signal(0, False, connection.alias, plan=plan)
        executor.migrate(latest, plan)
    emit_post_migrate_signal(0, False, connection.alias)
