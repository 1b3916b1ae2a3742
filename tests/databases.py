"""Either database, as DATABASE_URL says."""

import atexit
import os
from contextlib import ExitStack

from django.db import connection

from benchmarks.scratch import scratch_database
from sessions_app.database import sql

SERVER = os.environ.get("DATABASE_URL", "").strip()

_made = ExitStack()
atexit.register(_made.close)


def contents():
    """The rows of every table but SQLite's full-text index, which cannot be listed."""
    names = (one for one in connection.introspection.table_names() if "library_tokens" not in one)
    return {name: sorted(map(str, sql(f"SELECT * FROM {name}"))) for name in names}


def new_database(copy_of=""):
    """For a process that a test starts."""
    return _made.enter_context(scratch_database(SERVER, copy_of))
