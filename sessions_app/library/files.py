"""Lists the files of a collection, whether they lie in a folder or were uploaded."""

import os
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine.errors import Outage, Unreadable
from engine.evidence.documents import is_document
from sessions_app.models import Collection, Upload

MAX_FILE_BYTES = 50 * 1024 * 1024

_NOT_THE_USERS = {"node_modules", "__pycache__", "__MACOSX"}
_HIDDEN = (".", "~$")  # "~$" starts the lock file of a document that is open in Word


@dataclass(frozen=True)
class File:
    location: str
    stamp: str
    read: Callable[[], bytes]
    """Raises `Unreadable`."""


def files_of(collection: Collection) -> list[File]:
    if not collection.path:
        rows = collection.uploads.values_list("pk", "name", "size")
        return [File(name, str(pk), partial(_read_upload, pk, size)) for pk, name, size in rows]
    root = Path(collection.path)
    if not root.exists():
        raise Outage(f"{root} no longer exists. Put it back, then resume.")
    return [_on_disk(path) for path in (_walk(root) if root.is_dir() else [root])]


def _walk(root: Path) -> Iterator[Path]:
    locked: list[OSError] = []
    for folder, subfolders, names in os.walk(root, onerror=locked.append):
        subfolders[:] = sorted(name for name in subfolders if _is_visible(name))
        yield from (Path(folder, n) for n in sorted(names) if _is_visible(n) and is_document(n))
    yield from (Path(error.filename) for error in locked)  # so that they are named as unread


def _is_visible(name: str) -> bool:
    return not name.startswith(_HIDDEN) and name not in _NOT_THE_USERS


def _on_disk(path: Path) -> File:
    try:
        info = path.stat()
        # ctime moves even where a copy keeps the old modification time.
        stamp = f"{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
    except OSError:
        stamp = ""  # reading it names the cause
    return File(
        os.fsencode(path).decode(errors="backslashreplace"), stamp, partial(read_path, path)
    )


def read_path(path: Path) -> bytes:
    try:
        info = path.stat()
        if not (stat.S_ISREG(info.st_mode) or stat.S_ISDIR(info.st_mode)):
            raise Unreadable("it is not a regular file")
        _check_size(info.st_size)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror})") from error


def _read_upload(pk: int, size: int) -> bytes:
    _check_size(size)
    return bytes(Upload.objects.get(pk=pk).content)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable("it is over the 50 MB limit; split it into smaller files")
