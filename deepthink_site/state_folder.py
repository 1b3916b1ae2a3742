"""The folder that holds the log and, with SQLite, the database and the secret key."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.errors import BadInput


def make(home: Path) -> None:
    with _using(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)


def check_log(log: Path) -> None:
    """Without writing to it, which a full disk would refuse."""
    place = log if log.exists() else log.parent
    if log.is_dir() or not log.parent.is_dir() or not os.access(place, os.W_OK):
        raise BadInput(f"Cannot write the log {log}. Set DEEPTHINK_LOG to a file, or to stderr.")


def secret_key(home: Path) -> str:
    """Made on first use."""
    path = home / "secret_key"
    with _using(home):
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(50))
        return path.read_text().strip()


@contextmanager
def _using(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(
            f"Cannot use the state folder {home} ({error.strerror}). "
            "Set DEEPTHINK_HOME to a folder that you can write to."
        ) from error


def _write_once(path: Path, text: str) -> None:
    """Linking is atomic and never overwrites, so two first runs end up with the same key."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        try:
            path.hardlink_to(draft.name)
        except FileExistsError:
            return
