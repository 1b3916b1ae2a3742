"""Writes and removes the skill's files, and never anybody else's.

Each file ends in a hash of its name and text, so one that was added, copied or edited shows.
"""

import hashlib
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

from deepthink_site.cli.output import tell
from deepthink_site.skill.pages import NAME, pages
from engine.errors import BadInput

_SEAL = b"\n<!-- Written by deepthink skill install: "


def install(skills: Path | None) -> int:
    files = pages(Path(sys.argv[0]).absolute())
    with _folder_in(skills) as folder:
        ours = _written_in(folder)
        for path in (folder / name for name in files.keys() - ours):
            if os.path.lexists(path):
                raise BadInput(
                    f"{path} is not as Deepthink wrote it. Move it away, or use --folder."
                )
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(_sealed(name, text.encode()))
        _remove(folder, ours - files.keys())
    tell(f"{'Updated' if ours else 'Installed'} {folder}. In Claude Code, type /{NAME}")
    return 0


def uninstall(skills: Path | None) -> int:
    with _folder_in(skills) as folder:
        _remove(folder, ours := _written_in(folder))
        kept = ", ".join(_files_in(folder))
    tell(f"Removed the skill from {folder}." if ours else f"The skill is not in {folder}.")
    if kept:
        tell(f"Kept, as Deepthink did not write them so: {kept}")
    return 0


@contextmanager
def _folder_in(skills: Path | None) -> Iterator[Path]:
    named = os.path.expanduser(skills or settings.CLAUDE_SKILLS)  # noqa: PTH111 - never raises
    folder = Path(named, NAME).absolute()
    try:
        yield folder
    except OSError as error:
        raise BadInput(f"Cannot use {folder} ({error.strerror}). Try another --folder.") from error


def _files_in(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in found)


def _written_in(folder: Path) -> set[str]:
    paths = (*folder.glob("*.md"), *folder.glob("references/*.md"))
    plain = (path for path in paths if path.is_file() and not path.is_symlink())
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in plain}
    return {name for name, data in found.items() if data == _sealed(name, data.split(_SEAL)[0])}


def _sealed(name: str, text: bytes) -> bytes:
    digest = hashlib.sha256(os.fsencode(name) + text).hexdigest()[:16]
    return text + _SEAL + f"{digest} -->\n".encode()


def _remove(folder: Path, names: Collection[str]) -> None:
    for name in names:
        (folder / name).unlink()
    for emptied in (folder / "references", folder) if names else ():
        with suppress(OSError):  # it still holds something
            emptied.rmdir()
