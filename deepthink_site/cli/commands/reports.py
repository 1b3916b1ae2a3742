"""Commands on a finished report."""

from pathlib import Path
from typing import Any

import click

from deepthink_site.cli.commands import boot, json_option, user_option

_FORMATS = {
    "md": "report.md",
    "markdown": "report.md",
    "html": "report.html",
    "docx": "report.docx",
    "pdf": "report.pdf",
    "bib": "references.bib",
    "bibtex": "references.bib",
    "csv": "claims.csv",
    "json": "session.json",
}

_version_option = click.option(
    "--version", type=click.IntRange(1, 10**6), metavar="N", help="[default: the latest]"
)


@click.command()
@click.argument("session_id", metavar="ID")
@_version_option
@click.option("--body", is_flag=True, help="Only the part that you may edit.")
@user_option
def report(**options: Any) -> int:
    """Print the report of session ID, in any of its versions."""
    boot()
    from deepthink_site.cli import reworking

    return reworking.report(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.argument("instruction", required=False)
@click.option("--edit", type=click.File("rb"), help="The report's Markdown, as you have edited it.")
@json_option
@user_option
def revise(**options: Any) -> int:
    """Make a new version of a report, by an INSTRUCTION or by hand, with no new research."""
    boot()
    from deepthink_site.cli import reworking

    return reworking.revise(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.argument("question")
@json_option
@user_option
def ask(**options: Any) -> int:
    """Answer a follow-up QUESTION from the evidence of session ID."""
    boot()
    from deepthink_site.cli import reworking

    return reworking.ask(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS), case_sensitive=False),
    help="[default: by the ending of --output, or else md]",
)
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="[default: standard output]"
)
@_version_option
@user_option
def export(form: str | None, output: Path | None, **options: Any) -> int:
    """Export the report of session ID, its sources (bib), its claims (csv) or all of it (json)."""
    form = form or (output and output.suffix[1:].lower()) or "md"
    if form not in _FORMATS:
        raise click.UsageError(f"No format ends in .{form}. Name one with --format.")
    boot()
    from deepthink_site.cli import exporting

    return exporting.export(name=_FORMATS[form], output=output, **options)


COMMANDS = [report, revise, ask, export]
