"""Reads a repository's settings and index. Running Git there could run the repository's hooks."""

import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path

_MOST_INCLUDES = 10  # as in Git
_SETTING = re.compile(r"\s*(?:\[([\w.-]+)[^\]]*\])?\s*(?:([\w-]+)\s*(?:=(.*))?)?")
# A backslash joins two lines, except at the end of a comment.
_CONTINUED = re.compile(r'("(?:\\.|[^"\\\n])*"|[#;].*|\\.)|\\\n')
# Outside quotes, a value ends where a comment begins.
_VALUE = re.compile(r'(?:\\.|"(?:\\.|[^"\\])*"|[^"#;\\])*')
_ENTRY_BYTES = 60  # times, sizes and the hash, before an index entry's flags
_IS_EXTENDED = 0x4000


def control_folders(top: Path) -> tuple[Path, Path]:
    """This work tree's, and the one that all share. `.git` may be a file that says where."""
    control = top / ".git"
    if control.is_file():
        if not (written := control.read_text()).startswith("gitdir: "):
            raise ValueError(f"{control} names no repository")
        control = top / written.removeprefix("gitdir: ").strip()
    shared = control / "commondir"
    return control, control / shared.read_text().strip() if shared.is_file() else control


def personal_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git").expanduser()


def path_in(folder: Path, value: str) -> Path:
    return folder / os.path.expanduser(value)  # noqa: PTH111 - leaves an unknown ~name alone


def settings_of(shared: Path) -> list[tuple[str, str]]:
    """Such as ("core.ignorecase", "true"). Of two with one name, the later holds."""
    named = os.environ.get("GIT_CONFIG_GLOBAL")
    personal = [named] if named else [personal_folder() / "config", "~/.gitconfig"]
    files = (Path(one).expanduser() for one in ("/etc/gitconfig", *personal, shared / "config"))
    return [setting for file in files for setting in _settings_in(file, _MOST_INCLUDES)]


def _settings_in(file: Path, depth: int) -> Iterator[tuple[str, str]]:
    """A conditional include counts whatever its condition."""
    section = ""
    text = file.read_text("utf-8-sig", "surrogateescape") if depth and file.is_file() else ""
    for found in filter(None, map(_SETTING.match, _CONTINUED.sub(r"\1", text).split("\n"))):
        section = found[1] or section
        name = f"{section}.{found[2]}".lower()
        if name in ("core.excludesfile", "core.ignorecase", "include.path", "includeif.path"):
            value = re.sub(r'\\(.)|"', r"\1", _VALUE.findall(found[3] or "true")[0].strip())
            if name.endswith(".path"):
                yield from _settings_in(path_in(file.parent, value), depth - 1)
            else:
                yield name, value


def tracked_paths(index: bytes) -> Iterator[str]:
    """Versions 2 to 4 of the index format. A damaged one raises `ValueError` or `struct.error`."""
    signature, version, count = struct.unpack_from(">4sII", index)
    if signature != b"DIRC" or version not in (2, 3, 4):
        raise ValueError("not an index")
    entry, name = 12, b""
    for _ in range(count):
        (flags,) = struct.unpack_from(">H", index, entry + _ENTRY_BYTES)
        start = entry + _ENTRY_BYTES + (4 if flags & _IS_EXTENDED else 2)
        # Version 4 gives how much to drop from the name before, and then only the rest.
        dropped, start = _varint(index, start) if version == 4 else (len(name), start)
        end = index.index(b"\0", start)
        name = name[: len(name) - dropped] + index[start:end]
        entry = end + 1 if version == 4 else end + 8 - (end - entry) % 8
        yield os.fsdecode(name)


def _varint(data: bytes, offset: int) -> tuple[int, int]:
    """Its value, and the offset after it."""
    value, byte = -1, 0x80
    while byte & 0x80:
        (byte,) = struct.unpack_from("B", data, offset)
        value, offset = (value + 1) << 7 | byte & 0x7F, offset + 1
    return value, offset
