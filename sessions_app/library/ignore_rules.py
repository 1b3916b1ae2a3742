"""Git's ignore rules, as they apply inside a folder that a user has named."""

import codecs
import os
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from wcmatch import glob

from sessions_app.library import git_files

_TRAILING_SPACES = re.compile(r"(?<!\\) +$")
_MANY_STARS = re.compile(r"(?<!\\)\*{3,}")
_ANY_NAME = "\x01"  # which only a wildcard matches


@dataclass(frozen=True)
class _Rule:
    folder: str
    """That its pattern is relative to."""
    fits: Callable[[bytes], bool]
    is_exclude: bool
    is_for_folders: bool

    def matches(self, path: str, is_folder: bool) -> bool:
        relative = os.fsencode(path.removeprefix(self.folder).lstrip("/"))
        return (is_folder or not self.is_for_folders) and self.fits(relative)

    def covers(self, folder: Path) -> bool:
        """Whether it is about the whole folder: by its name or a parent's, or as `folder/*`."""
        below = [str(one) for one in (folder, *folder.parents) if Path(self.folder) in one.parents]
        return any(self.matches(one, True) for one in below) or self.covers_contents(folder)

    def covers_contents(self, folder: Path) -> bool:
        """A rule for the contents of any folder, such as `*`, is not about this one."""
        own, any_other = (str(one / _ANY_NAME) for one in (folder, folder.parent / _ANY_NAME))
        return self.is_exclude and self.matches(own, False) and not self.matches(any_other, False)


@dataclass(frozen=True)
class IgnoreRules:
    """Those in force in one folder. Reading them raises `OSError` or `ValueError`."""

    rules: tuple[_Rule, ...] = ()
    ignore_case: bool = False
    tracked: Callable[[], frozenset[str]] = frozenset
    """The paths in the repository's index, and those of their folders."""
    excludes_all: bool = False
    """In an excluded folder, which is entered for its tracked files."""

    def ignores(self, path: Path, is_folder: bool) -> bool:
        """Of an entry of that folder. What Git tracks is not ignored, whatever the rules say."""
        return self.excludes(path, is_folder) and str(path) not in self.tracked()

    def excludes(self, path: Path, is_folder: bool) -> bool:
        """The last rule that matches decides."""
        name = str(path)
        matching = (rule for rule in reversed(self.rules) if rule.matches(name, is_folder))
        return self.excludes_all or next((rule.is_exclude for rule in matching), False)

    def inside(self, folder: Path) -> "IgnoreRules":
        """A repository within another has only its own rules."""
        if (folder / ".git").exists():
            outer = _of_repository(folder)
        else:
            outer = replace(self, excludes_all=self.excludes(folder, True))
        return outer._with(folder, folder / ".gitignore")

    def _with(self, folder: Path, *files: Path) -> "IgnoreRules":
        written = (file.read_bytes() for file in files if file.is_file())
        added = (rule for one in written for rule in _parsed(str(folder), one, self.ignore_case))
        return replace(self, rules=(*self.rules, *added))


def rules_above(named: Path) -> IgnoreRules:
    """Of the repository that the folder lies in, except those that ignore the folder itself."""
    top = next((one for one in (named, *named.parents) if (one / ".git").exists()), named)
    above, is_excluded = IgnoreRules(), False
    for folder in _down_to(named, top)[1:]:
        above = above.inside(folder.parent)
        is_excluded = is_excluded or above.excludes(folder, True)
    if is_excluded or any(rule.covers_contents(named) for rule in above.rules):
        others = tuple(rule for rule in above.rules if not rule.covers(named))
        return replace(above, rules=others, excludes_all=False)
    return above


def is_ignored(file: Path, named: Path) -> bool:
    """Whether a file under the named folder is ignored, or lies in a subfolder that is."""
    rules = rules_above(named)
    for entry in _down_to(file, named)[1:]:
        rules = rules.inside(entry.parent)
        if rules.ignores(entry, entry != file):
            return True
    return False


def _down_to(path: Path, top: Path) -> list[Path]:
    return [top / part for part in reversed(path.relative_to(top).parents)] + [path]


def _of_repository(top: Path) -> IgnoreRules:
    control, shared = git_files.control_folders(top)
    settings = git_files.settings_of(shared)
    # All that are named count, since a conditional include may have named the last in vain.
    named = [git_files.path_in(top, v) for name, v in settings if name == "core.excludesfile"]
    rules = IgnoreRules(
        ignore_case=dict(settings).get("core.ignorecase", "").lower() in ("true", "yes", "on", "1"),
        tracked=partial(_tracked, top, control / "index"),
    )
    personal = named or [git_files.personal_folder() / "ignore"]
    return rules._with(top, *personal, shared / "info" / "exclude")


def _tracked(top: Path, index: Path) -> frozenset[str]:
    """Without a readable index the rules alone decide, and so fewer files are read."""
    try:
        info = index.stat()
    except OSError:
        return frozenset()
    return _in_index(top, index, (info.st_ino, info.st_size, info.st_mtime_ns))


@lru_cache(maxsize=16)
def _in_index(top: Path, index: Path, _stamp: tuple[int, ...]) -> frozenset[str]:
    try:
        files = list(map(Path, git_files.tracked_paths(index.read_bytes())))
    except (OSError, ValueError, struct.error):
        return frozenset()
    folders = {above for one in {file.parent for file in files} for above in (one, *one.parents)}
    return frozenset(str(top / path) for path in (*files, *folders))


@lru_cache(maxsize=1000)  # each search asks about the files that it found
def _parsed(folder: str, written: bytes, ignore_case: bool) -> tuple[_Rule, ...]:
    lines = map(os.fsdecode, written.removeprefix(codecs.BOM_UTF8).splitlines())
    patterns = (_TRAILING_SPACES.sub("", line) for line in lines if not line.startswith("#"))
    return tuple(_rule(folder, pattern, ignore_case) for pattern in patterns if pattern)


def _rule(folder: str, written: str, ignore_case: bool) -> _Rule:
    pattern = _MANY_STARS.sub("**", written.removeprefix("!").removesuffix("/"))
    pattern = pattern.removeprefix("/") if "/" in pattern else f"**/{pattern}"
    if pattern.endswith("/**"):  # in Git, that is not the folder itself
        pattern += "/*"
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX | glob.IGNORECASE * ignore_case
    fits = glob.compile(os.fsencode(pattern), flags=flags).match  # Git compares bytes
    return _Rule(folder, fits, not written.startswith("!"), written.endswith("/"))
