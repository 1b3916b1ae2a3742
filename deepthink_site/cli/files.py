"""Keeps a session's exports current in the state folder."""

import tempfile
from pathlib import Path

from django.conf import settings

from sessions_app.models import Session
from sessions_app.selectors.exports import EXPORTS


def folder_of(session: Session) -> Path:
    return Path(settings.HOME, "sessions", session.pk)


def write_exports(session: Session) -> None:
    folder = folder_of(session)
    folder.mkdir(parents=True, exist_ok=True)
    for name, export in EXPORTS.items():
        path, content = folder / name, export(session).encode()
        if not content:
            path.unlink(missing_ok=True)
        elif not path.exists() or path.read_bytes() != content:
            _replace(path, content)


def _replace(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, and never a part."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(path)
