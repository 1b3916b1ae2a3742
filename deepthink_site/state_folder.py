"""The folder that holds the database, the secret key and the log."""

import secrets
import tempfile
from pathlib import Path

from engine.errors import BadInput


def secret_key(home: Path) -> str:
    """Makes the folder and its key on first use."""
    path = home / "secret_key"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(50))
        return path.read_text().strip()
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
