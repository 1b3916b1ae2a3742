"""Databases for the processes that tests start, on the server that DATABASE_URL names."""

import atexit
import os
from contextlib import ExitStack

from benchmarks.scratch import scratch_database

SERVER = os.environ.get("DATABASE_URL", "").strip()

_made = ExitStack()
atexit.register(_made.close)


def new_database(copy_of=""):
    return _made.enter_context(scratch_database(SERVER, copy_of))
