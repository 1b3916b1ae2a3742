"""The skill's files, from the templates beside this module and the domains' data."""

import shlex
from pathlib import Path

import jinja2

from domains import catalog
from engine.domain import GENERAL

NAME = "thinking-engine"

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("deepthink_site", "skill"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def pages(command: Path) -> dict[str, str]:
    """By their paths in the skill's folder."""
    domains = [catalog.domain(name) for name in catalog.BUILTIN]
    manual = _TEMPLATES.get_template("manual.md")
    reference = _TEMPLATES.get_template("domain.md", globals={"general": GENERAL})
    return {
        "SKILL.md": manual.render(name=NAME, deepthink=shlex.quote(str(command)), domains=domains),
        **{f"references/{one.name}.md": reference.render(domain=one) for one in domains},
    }
