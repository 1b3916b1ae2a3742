"""Lists the files of a collection, whether they lie in a folder or were uploaded."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from django.db.models import QuerySet

from engine.errors import Outage, Unreadable
from engine.sources.readers import PICTURES, is_document, ocr
from engine.sources.readers.pictures import may_be_page
from sessions_app.library.ignore_rules import IgnoreRules, is_ignored, rules_above
from sessions_app.models import Collection, Source, Upload

MAX_FILE_BYTES = 50 * 1024 * 1024
IGNORED = "Git ignores it; to have it read, name it with --docs or upload it"
MASKED = "it was read with its private keys and tokens masked"
NO_PAGE = "it does not look like a page of text; to have it read, name it with --docs or upload it"
NO_OCR = "it is a picture, and the 'ocr' extra is not installed"

_SMALLEST_PICTURE = 300  # bytes; less holds no sentence
_LARGEST_ILLUSTRATION = 1_500_000  # pixels, of a web manual's diagrams and screenshots
_NOT_THE_USERS = {"node_modules", "__pycache__", "__MACOSX"}
_HIDDEN = (".", "~$")  # "~$" starts the lock file of a document that is open in Word
_IS_HIDDEN = "it is hidden; to have it read, name it with --docs or upload it"
_LEADS_OUT = "it is a link that leads out of the folder"
_LEADS_TO_PRIVATE = "it is a link to a file that is hidden or that Git ignores"


@dataclass(frozen=True)
class File:
    location: str
    stamp: str
    read: Callable[[], bytes]
    """Raises `Unreadable`."""
    is_private: bool = False
    """Whether it is skipped on purpose, so that no earlier version may be used either."""
    earlier: "File | None" = None
    """The upload whose place it takes, if it can be read."""


def files_of(collection: Collection) -> list[File]:
    if not collection.path:
        return uploads_of(collection)
    root = Path(collection.path)
    if collection.is_missing:
        raise Outage(f"{root} no longer exists. Put it back, then resume.")
    return list(_walk(root)) if root.is_dir() else [_on_disk(root)]


def uploads_of(collection: Collection) -> list[File]:
    """The newest of each name."""
    newest: dict[str, File] = {}
    for pk, name, size in collection.uploads.order_by("pk").values_list("pk", "name", "size"):
        read = partial(_read_upload, pk, size)
        newest[name] = File(name, str(pk), read, earlier=newest.get(name))
    return list(newest.values())


def cause_to_skip(path: Path, root: Path) -> str:
    """Why a file under a named folder is not to be read, or else empty."""
    if path == root:
        return ""
    try:
        if not all(map(_is_visible, path.relative_to(root).parts)):
            return _IS_HIDDEN
        return IGNORED if is_ignored(path, root) else _cause_in_link(path, root)
    except (OSError, ValueError) as error:
        return _unreadable_rules(error)


def now_skipped(sources: QuerySet[Source], *, for_certain: bool = False) -> set[int]:
    """Those that were read from a folder, and that would not be read today.

    `for_certain` leaves out those whose ignore rules cannot be read just now.
    """
    rows = sources.exclude(collection__path="").values_list("pk", "location", "collection__path")
    causes = {pk: cause_to_skip(Path(location), Path(root)) for pk, location, root in rows}
    certain = (IGNORED, _LEADS_OUT, _LEADS_TO_PRIVATE)
    return {pk for pk, cause in causes.items() if cause in certain or (cause and not for_certain)}


def _walk(root: Path) -> Iterator[File]:
    pending: list[tuple[Path, IgnoreRules | None]] = [(root, None)]
    while pending:
        folder, outer = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted((e for e in listing if _is_visible(e.name)), key=lambda e: e.name)
        except OSError:
            yield _on_disk(folder)  # reading it names the cause
            continue
        try:
            rules = (outer or rules_above(root)).inside(folder)
        except (OSError, ValueError) as error:
            yield _skipped(folder, _unreadable_rules(error))
            continue
        for entry in reversed(entries):
            if entry.is_dir(follow_symlinks=False) and not rules.ignores(Path(entry), True):
                pending.append((Path(entry), rules))
        for entry in entries:
            yield from _listed(entry, rules, root)


def _listed(entry: os.DirEntry[str], rules: IgnoreRules, root: Path) -> Iterator[File]:
    """A folder is listed only where it is skipped."""
    path, is_folder = Path(entry), os.path.isdir(entry)  # noqa: PTH112 - never raises
    if not is_folder and not is_document(entry.name):
        return
    if rules.ignores(path, is_folder):
        yield _skipped(path, IGNORED)
    elif entry.is_symlink() and (cause := cause_to_skip(path, root)):
        yield _skipped(path, cause)
    elif not is_folder and path.suffix.lower() in PICTURES:
        yield from _picture(path, root)
    elif not is_folder:
        yield _on_disk(path)


def _picture(path: Path, root: Path) -> Iterator[File]:
    """Most of a folder's pictures are photographs and icons, on which OCR would spend hours."""

    def read() -> bytes:
        folders = (root / folder for folder in path.relative_to(root).parents)
        is_in_site = any((folder / "index.html").exists() for folder in folders)
        if not may_be_page(path, _LARGEST_ILLUSTRATION if is_in_site else 0):
            raise Unreadable(NO_PAGE)
        return read_path(path)

    with suppress(OSError):  # reading it names the cause
        if path.stat().st_size < _SMALLEST_PICTURE:
            return
    yield replace(_on_disk(path), read=read) if ocr.is_installed() else _skipped(path, NO_OCR)


def _cause_in_link(path: Path, root: Path) -> str:
    real_root, target = Path(os.path.realpath(root)), Path(os.path.realpath(path))
    if not target.is_relative_to(real_root):
        return _LEADS_OUT
    inside = target.relative_to(real_root)
    if root / inside == path:
        return ""
    is_private = not all(map(_is_visible, inside.parts)) or is_ignored(root / inside, root)
    return _LEADS_TO_PRIVATE if is_private else ""


def _unreadable_rules(error: OSError | ValueError) -> str:
    """Without the rules, any of its files could be private."""
    cause = error.strerror if isinstance(error, OSError) else "its repository is corrupt"
    return f"its Git ignore rules cannot be read ({cause})"


def _is_visible(name: str) -> bool:
    return not name.startswith(_HIDDEN) and name not in _NOT_THE_USERS


def _on_disk(path: Path) -> File:
    try:
        info = path.stat()
        # ctime moves even where a copy keeps the old modification time.
        stamp = f"{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
    except OSError:
        stamp = ""  # reading it names the cause
    return File(_location(path), stamp, partial(read_path, path))


def _skipped(path: Path, cause: str) -> File:
    def refuse() -> bytes:
        raise Unreadable(cause)

    return File(_location(path), cause[:80], refuse, is_private=True)


def _location(path: Path) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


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
