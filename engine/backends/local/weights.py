"""Finds or makes the GGUF file of a language model."""

import re
from pathlib import Path

from engine.backends.local.convert import QUANTISATION, convert, is_convertible, read_json
from engine.backends.local.downloads import (
    Progress,
    download,
    download_checkpoint,
    file_name,
    listing,
    remembered,
)
from engine.errors import Outage

_GGUF_PREFERENCE = ("q4_k_m", "q5_k_m", "q8_0", "q4_0", "")


def gguf_file(name: str, cache: Path, progress: Progress) -> Path:
    """The GGUF file for a path or a hub name, converted once where the model has none."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        return remembered(name, cache, lambda: _converted(name, path, cache, progress))
    if path.suffix == ".gguf" or name.startswith(("/", ".", "~")):
        raise Outage(f"There is no model at {name}. Check DEEPTHINK_LOCAL_MODEL.")
    return remembered(name, cache, lambda: _fetch_gguf(name, cache, progress))


def _fetch_gguf(name: str, cache: Path, progress: Progress) -> Path:
    sizes = listing(name)
    whole = [f for f in sorted(sizes) if f.endswith(".gguf") and not re.search("-of-|mmproj", f)]
    if whole:
        best = next(f for mark in _GGUF_PREFERENCE for f in whole if mark in f.lower())
        return download(name, {best: sizes[best]}, progress) / best
    # Look before fetching gigabytes that could not be served.
    described = {f: size for f, size in sizes.items() if f in ("config.json", "tokenizer.json")}
    _require_convertible(name, download(name, described, lambda *_: None))
    return _converted(name, download_checkpoint(name, sizes, progress), cache, progress)


def _converted(name: str, folder: Path, cache: Path, progress: Progress) -> Path:
    _require_convertible(name, folder)
    progress(f"Converting {name} for this machine, once: about a minute", None)
    target = cache / f"{file_name(name)}.{QUANTISATION.name}.gguf"
    convert(folder, target)
    return target


def _require_convertible(name: str, folder: Path) -> None:
    files = (folder / "config.json", folder / "tokenizer.json")
    if not (all(f.exists() for f in files) and is_convertible(*map(read_json, files))):
        raise Outage(
            f"{name} has no GGUF file, and only SmolLM2 models are converted here. "
            "Set DEEPTHINK_LOCAL_MODEL to its GGUF repository or to a .gguf file."
        )
