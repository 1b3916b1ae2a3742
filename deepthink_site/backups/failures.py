"""A full disk or a broken database, in one line."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error

from engine.errors import Outage


@contextmanager
def explained(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, Error) as error:
        raise Outage(f"{what} ({_cause(error)}). Nothing was changed.") from error


def _cause(error: BaseException) -> str:
    """The first: once a disk is full, undoing the work fails too, and for other reasons."""
    while isinstance(error.__context__, (OSError, Error)):
        error = error.__context__
    text = getattr(error, "strerror", None) or str(error)
    return " ".join(text.partition("\n")[0].split())
