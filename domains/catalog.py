"""The built-in domains, one file each in `builtin/`."""

import tomllib
from pathlib import Path

from engine.errors import BadInput
from engine.values import Domain

GENERAL = "general"

_BUILTIN = Path(__file__).parent / "builtin"


def domain(name: str) -> Domain:
    files = {path.stem: path for path in sorted(_BUILTIN.glob("*.toml"))}
    if name not in files:
        raise BadInput(f"There is no domain '{name}'. Choose from: {', '.join(files)}.")
    return Domain(name=name, **tomllib.loads(files[name].read_text(encoding="utf-8")))
