"""Commands on a finished report."""

from typing import Any

import click

from deepthink_site.cli.commands import boot, json_option, user_option


@click.command()
@click.argument("session_id", metavar="ID")
@click.option("--version", type=click.IntRange(1, 10**6), metavar="N", help="[default: the latest]")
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


COMMANDS = [report, revise, ask]
