"""Keeps a session's exports current in the state folder."""

import tempfile
from pathlib import Path

from django.conf import settings

from sessions_app.models import Session
from sessions_app.selectors.exports import working_files_of


def folder_of(session: Session) -> Path:
    return Path(settings.HOME, "sessions", session.pk)


def write_exports(session: Session) -> None:
    folder = folder_of(session)
    folder.mkdir(parents=True, exist_ok=True)
    exports = working_files_of(session)
    for name, export in exports.items():
        path, content = folder / name, export().encode()
        if not path.exists() or path.read_bytes() != content:
            _replace(path, content)
    for pattern in ("report.md", "table-*.csv", "chart-*.svg"):
        for outdated in (path for path in folder.glob(pattern) if path.name not in exports):
            outdated.unlink(missing_ok=True)


def _replace(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, and never a part."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(path)
