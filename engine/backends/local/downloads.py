"""Finds a model's files: on disk if they are there, otherwise on the hub."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from filelock import FileLock
from huggingface_hub.utils.tqdm import tqdm

from engine.errors import Outage

Progress = Callable[[str, float | None], None]

_CHECKPOINT_FILES = re.compile(r"[^/]+\.(json|safetensors|txt|model)|1_Pooling/config.json")
_TYPICAL_BYTES_PER_SECOND = 12.5e6  # 100 Mbit/s
_SECONDS_TO_ANSWER = 15
_FAILURES = (OSError, ValueError, httpx2.HTTPError)


def checkpoint(name: str, cache: Path, progress: Progress) -> Path:
    """A folder that holds the named model's safetensors, configuration and tokenizer."""
    if (path := Path(name).expanduser()).is_dir():
        return path
    if name.startswith(("/", ".", "~")):
        raise Outage(f"There is no folder {name}. Check the path of the model.")
    return remembered(name, cache, lambda: download_checkpoint(name, listing(name), progress))


def remembered(name: str, cache: Path, fetch: Callable[[], Path]) -> Path:
    """Notes where a finished download lies, so that later runs contact nobody."""
    cache.mkdir(parents=True, exist_ok=True)
    note = cache / f"{file_name(name)}.path"
    with FileLock(f"{note}.lock"):  # a server and a terminal run may both want it
        if not (note.exists() and note.read_text() and Path(note.read_text()).exists()):
            note.write_text(str(fetch()))
        return Path(note.read_text())


def listing(name: str) -> dict[str, int]:
    try:
        # The listing has no time limit, and would wait for ever behind a firewall that is silent.
        hub.model_info(name, timeout=_SECONDS_TO_ANSWER)
        files = hub.snapshot_download(name, dry_run=True, tqdm_class=_Silent)
    except (*_FAILURES, hub.errors.DryRunError) as error:
        raise _unavailable(name, error) from error
    return {file.filename: (file.file_size or 0) * file.will_download for file in files}


def download_checkpoint(name: str, sizes: dict[str, int], progress: Progress) -> Path:
    wanted = {file: size for file, size in sizes.items() if _CHECKPOINT_FILES.fullmatch(file)}
    return download(name, wanted, progress)


def download(name: str, sizes: dict[str, int], progress: Progress) -> Path:
    total = sum(sizes.values())
    minutes = max(1, round(total / _TYPICAL_BYTES_PER_SECOND / 60))
    message = f"Downloading {name}, once: {total / 1e9:.2g} GB, about {minutes} min at 100 Mbit/s"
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
    except _FAILURES as error:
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


def file_name(name: str) -> str:
    return f"{Path(name).name[:80]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
