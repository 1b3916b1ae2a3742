"""The Markdown files that describe a session beside its report. Each has a template here."""

import jinja2

from engine.report.writing import plain

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("engine", "exports"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    # Every value stays text, in a table's cell too.
    finalize=lambda value: plain(str(value)).replace("|", "&#124;"),
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.md").render(**values)
