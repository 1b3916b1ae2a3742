"""Gets Django and the database ready, for anything that starts outside `manage.py`."""

import sys
from contextlib import nullcontext

import django
from django.apps import apps
from django.db import connection

from deepthink_site import schema, use_settings
from deepthink_site.backups.failures import explained
from engine.errors import Outage


def boot() -> None:
    use_settings()
    django.setup()
    with explained("Cannot use the database"), schema.alone():
        history = schema.History()
        if unknown := history.applied - history.known:
            raise Outage(
                f"The database is from a newer release (it has had {'.'.join(min(unknown))}). "
                "Upgrade Deepthink, or restore a backup into an empty database."
            )
        if not history.applied:
            _create(history)
        elif history.is_behind:
            _upgrade()


def _create(history: schema.History) -> None:
    """Straight from the models: replaying the migrations takes ten times as long."""
    with schema.all_or_nothing():
        with schema.creating(apps):
            schema.record(history.known)
        schema.migrate()


def _upgrade() -> None:
    from deepthink_site.backups.saving import precaution

    on_sqlite = connection.vendor == "sqlite"
    print("Upgrading the database.", file=sys.stderr)
    with precaution("upgrade") if on_sqlite else nullcontext() as kept, schema.all_or_nothing():
        schema.migrate()
    if kept:
        print(f"It is backed up as it was in {kept}", file=sys.stderr)
