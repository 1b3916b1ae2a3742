"""Finds a model's files: on disk if they are there, otherwise on the hub."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from filelock import FileLock
from huggingface_hub.utils.tqdm import tqdm

from engine.backends.local.convert import QUANTISATION, convert, is_convertible, read_json
from engine.errors import Outage

Progress = Callable[[str, float | None], None]

_CHECKPOINT_FILES = re.compile(r"[^/]+\.(json|safetensors|txt|model)")
_GGUF_PREFERENCE = ("q4_k_m", "q5_k_m", "q8_0", "q4_0", "")
_TYPICAL_BYTES_PER_SECOND = 12.5e6  # 100 Mbit/s


def checkpoint(name: str, cache: Path, progress: Progress) -> Path:
    """A folder that holds the named model's safetensors, configuration and tokenizer."""
    if Path(name).is_dir():
        return Path(name)
    return _remembered(name, cache, lambda: _download_checkpoint(name, _listing(name), progress))


def gguf_file(name: str, cache: Path, progress: Progress) -> Path:
    """The GGUF file for a path or a hub name, converted once where the model has none."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        return _remembered(name, cache, lambda: _converted(name, path, cache, progress))
    if path.suffix == ".gguf" or name.startswith(("/", ".", "~")):
        raise Outage(f"There is no model at {name}. Check DEEPTHINK_LOCAL_MODEL.")
    return _remembered(name, cache, lambda: _fetch_gguf(name, cache, progress))


def _remembered(name: str, cache: Path, fetch: Callable[[], Path]) -> Path:
    """Notes where a finished download lies, so that later runs contact nobody."""
    cache.mkdir(parents=True, exist_ok=True)
    note = cache / f"{_file_name(name)}.path"
    with FileLock(f"{note}.lock"):  # a server and a terminal run may both want it
        if not (note.exists() and note.read_text() and Path(note.read_text()).exists()):
            note.write_text(str(fetch()))
        return Path(note.read_text())


def _fetch_gguf(name: str, cache: Path, progress: Progress) -> Path:
    sizes = _listing(name)
    whole = [f for f in sorted(sizes) if f.endswith(".gguf") and not re.search("-of-|mmproj", f)]
    if whole:
        best = next(f for mark in _GGUF_PREFERENCE for f in whole if mark in f.lower())
        return _download(name, {best: sizes[best]}, progress) / best
    # Look before fetching gigabytes that could not be served.
    described = {f: size for f, size in sizes.items() if f in ("config.json", "tokenizer.json")}
    _require_convertible(name, _download(name, described, lambda *_: None))
    return _converted(name, _download_checkpoint(name, sizes, progress), cache, progress)


def _converted(name: str, folder: Path, cache: Path, progress: Progress) -> Path:
    _require_convertible(name, folder)
    progress(f"Converting {name} for this machine, once: about a minute", None)
    target = cache / f"{_file_name(name)}.{QUANTISATION.name}.gguf"
    convert(folder, target)
    return target


def _require_convertible(name: str, folder: Path) -> None:
    files = (folder / "config.json", folder / "tokenizer.json")
    if not (all(f.exists() for f in files) and is_convertible(*map(read_json, files))):
        raise Outage(
            f"{name} has no GGUF file, and only SmolLM2 models are converted here. "
            "Set DEEPTHINK_LOCAL_MODEL to its GGUF repository or to a .gguf file."
        )


def _listing(name: str) -> dict[str, int]:
    try:
        files = hub.snapshot_download(name, dry_run=True, tqdm_class=_Silent)
    except (OSError, ValueError, hub.errors.DryRunError) as error:
        raise _unavailable(name, error) from error
    return {file.filename: (file.file_size or 0) * file.will_download for file in files}


def _download_checkpoint(name: str, sizes: dict[str, int], progress: Progress) -> Path:
    wanted = {file: size for file, size in sizes.items() if _CHECKPOINT_FILES.fullmatch(file)}
    return _download(name, wanted, progress)


def _download(name: str, sizes: dict[str, int], progress: Progress) -> Path:
    total = sum(sizes.values())
    minutes = max(1, round(total / _TYPICAL_BYTES_PER_SECOND / 60))
    message = f"Downloading {name}, once: {total / 1e9:.1f} GB, about {minutes} min at 100 Mbit/s"
    received = 0.0

    class Bar(_Silent):
        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += n or 0
            progress(message, min(1.0, received / max(total, 1)))

        def update_transfer(self, n: float) -> None:
            """Without this method the hub opens a second bar, and bytes would count twice."""

    if total:
        progress(message, 0.0)
    folder = Path()
    try:
        for file in sizes:
            path = hub.hf_hub_download(name, file, tqdm_class=Bar)
            folder = Path(path.removesuffix(file))
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from error
    return folder


class _Silent(tqdm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "disable": True})  # type: ignore[no-untyped-call]


def _unavailable(name: str, error: Exception) -> Outage:
    cause = str(error).strip().partition("\n")[0][:160]
    return Outage(
        f"Could not download {name} ({cause}). Check its name, the connection and the free disk."
    )


def _file_name(name: str) -> str:
    return f"{Path(name).name[:80]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
