"""When the database cannot be used: what to tell people, and how to wait it out."""

import errno
import time
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, InternalError, OperationalError, connection
from django.utils.translation import gettext_noop

from engine.text.sentences import one_line
from sessions_app.database import by_clerk

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# PostgreSQL ends a transaction that has stood still too long with an InternalError.
DATABASE_DOWN = (InterfaceError, InternalError, OperationalError)
DISK_FULL = gettext_noop(
    "The disk is full, or cannot be written. What was saved is whole. Free some space."
)
# For visitors, since the driver's own words name the database's address.
DATABASE_GONE = gettext_noop("The database cannot be reached. Try again in a moment.")

PATIENCE_SECONDS = 300.0
# A restart ends by itself. A full disk needs a person, who must be told.
PATIENCE_WHEN_FULL_SECONDS = 5.0
_PAUSE_SECONDS = 0.5
_FULL = ("disk is full", "disk i/o error", "no space left", "could not extend file")


def is_disk_full(error: object) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, DATABASE_DOWN) and any(sign in str(error).lower() for sign in _FULL)


def trouble_in(error: BaseException) -> str:
    """One line for whoever runs the installation. Empty where storage is not the cause."""
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, DATABASE_DOWN):
        return f"The database cannot be used: {one_line(str(error))[:200].rstrip('.')}."
    return ""


def for_visitors(error: object) -> tuple[int, str]:
    """An HTTP status, and the cause where it is storage."""
    if is_disk_full(error):
        return 507, DISK_FULL
    return (503, DATABASE_GONE) if isinstance(error, DATABASE_DOWN) else (500, "")


def persistently(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Tries again until the database is back. For work that may be done twice."""

    @wraps(work)
    def persisting(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        began = time.monotonic()
        while True:
            try:
                return work(*args, **options)
            except DATABASE_DOWN as error:
                patience = PATIENCE_WHEN_FULL_SECONDS if is_disk_full(error) else PATIENCE_SECONDS
                if time.monotonic() - began >= patience:
                    raise
                connection.close()
                time.sleep(_PAUSE_SECONDS)

    return persisting


def steadily(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For brief work around a model call, whose thread should not hold a connection meanwhile."""
    return persistently(by_clerk(work))
