"""The research kinds as the engine sees them, and the built-in ones."""

import tomllib
from pathlib import Path

from domains.models import ResearchKind
from engine import plans

BUILTIN: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_name("kinds.toml").read_text("utf-8")
)


def research_kinds() -> dict[str, plans.ResearchKind]:
    return {row.name: row.value for row in ResearchKind.objects.all()}


def add_builtin_kinds(**_: object) -> None:
    """After each migration. A row that is there already stays as an admin has left it."""
    for name, columns in BUILTIN.items():
        ResearchKind.objects.get_or_create(name=name, defaults=columns)
