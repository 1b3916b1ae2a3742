"""Commands that need no goal: checking, searching and remembering."""

from pathlib import Path
from typing import Any, BinaryIO

import click

from deepthink_site.cli.commands import (
    boot,
    docs_option,
    json_option,
    secondary_option,
    user_option,
)


@click.command()
@click.argument("file", type=click.File("rb"))
def check(file: BinaryIO) -> int:
    """Judge each claim in FILE against the evidence that comes with it. - is standard input.

    \b
    FILE has a row to a line: {"id", "claim", "evidence": [{"id", "title", "text"}]}
    It prints a row for each: {"id", "verdict", "confidence", "quote"}
    """
    boot()
    from deepthink_site.cli import checking

    return checking.check(file)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@docs_option
@secondary_option
@click.option(
    "--fetch/--no-fetch", default=True, help="Whether to open its links and ask registries."
)
@json_option
@user_option
def audit(user: str | None, **options: Any) -> int:
    """Check the report in FILE against the sources that it cites, and against --docs.

    FILE is Markdown, HTML, DOCX or PDF, with links, footnotes or numbered references.
    """
    boot()
    from deepthink_site.cli import running
    from sessions_app.actions.accounts import terminal_user

    return running.audit(terminal_user(user), **options)


@click.command()
@click.argument("query")
@docs_option
@click.option("--limit", default=10, type=click.IntRange(1, 100), help="How many passages.")
@json_option
@user_option
def search(**options: Any) -> int:
    """Print the passages that best match QUERY. Needs no model."""
    boot()
    from deepthink_site.cli import searching

    return searching.search(**options)


@click.command()
@click.option("--forget", type=int, metavar="ID", help="Delete one memory.")
@click.option("--forget-all", is_flag=True, help="Delete them all.")
@json_option
@user_option
def memory(**options: Any) -> int:
    """List what is remembered of your earlier findings, decisions and preferences."""
    boot()
    from deepthink_site.cli import remembering

    return remembering.memory(**options)


COMMANDS = [check, audit, search, memory]
