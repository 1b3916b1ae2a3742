"""The templates in kinds.toml."""

import re
import tomllib
from pathlib import Path

from engine.plans import Part

DEFAULT, OUTLINE = "answer", "outline"


class Slot(Part):
    """A part of a template."""

    writer: str
    en: str = ""
    zh: str = ""
    """Its heading. Without one, it goes on from the part before."""
    ask: str = ""
    most: int = 3
    may_name: bool = False
    """Whether its proposals may bring in a name or a number of their own."""

    def heading(self, language: str) -> str:
        return self.zh if language == "zh" else self.en


class Kind(Part):
    cues: tuple[str, ...] = ()
    research: str = ""
    uses_asides: bool = False
    """Whether it draws on claims that are beside their own task's question, as a branch's are."""
    parts: tuple[Slot, ...]

    def has(self, writer: str) -> bool:
        return any(slot.writer == writer for slot in self.parts)


_TABLE = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))
KINDS = {name: Kind.model_validate(row) for name, row in _TABLE.items()}


def kind_cued(goal: str) -> str:
    cued = (n for n, kind in KINDS.items() if any(re.search(c, goal, re.I) for c in kind.cues))
    return next(cued, DEFAULT)
