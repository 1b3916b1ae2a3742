"""Commands that decide and steer a session."""

from pathlib import Path
from typing import Any

import click

from deepthink_site.cli.commands import boot, json_option, user_option


@click.command()
@click.argument("session_id", metavar="ID")
@click.argument("checkpoint")
@click.option("--accept", is_flag=True, help="Go on as things stand.")
@click.option("--challenge", multiple=True, metavar="TEXT", help="Add a challenge to a critique.")
@click.option("--council", is_flag=True, help="Convene a council on a critique.")
@click.option("--reject", multiple=True, type=int, metavar="CLAIM", help="Reject a claim, by id.")
@click.option("--vouch", multiple=True, type=int, metavar="CLAIM", help="Accept a claim yourself.")
@click.option(
    "--edit",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help='JSON: what `deepthink plan ID --json` prints, edited, or {"claims": [{"id", "text"}]}.',
)
@click.option("--wait", is_flag=True, help="With --edit: save a plan, but do not approve it yet.")
@click.option(
    "--answer",
    multiple=True,
    type=(int, str),
    metavar="N TEXT",
    help="Answer the brief's question.",
)
@click.option("--revise", metavar="TEXT", help="Send the plan back with this feedback.")
@json_option
@user_option
def decide(**options: Any) -> int:
    """Decide a waiting CHECKPOINT of session ID. `deepthink --status ID` lists them."""
    boot()
    from deepthink_site.cli import deciding

    return deciding.decide_from_options(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.option("--add", metavar="QUESTION", help="Add a task. Without room, it is parked.")
@click.option("--skip", type=int, metavar="TASK", help="Skip a task, by id.")
@click.option("--stop", type=int, metavar="THREAD", help="End a thread's searching, by id.")
@json_option
@user_option
def plan(**options: Any) -> int:
    """Print the brief and plan of session ID, or steer it once it is approved."""
    boot()
    from deepthink_site.cli import planning

    return planning.plan(**options)


@click.command(name="follow-up")
@click.argument("session_id", metavar="ID")
@click.argument("question", type=int)
@click.option("--auto", is_flag=True, help="Pass every checkpoint without asking.")
@json_option
@user_option
def follow_up(user: str | None, **options: Any) -> int:
    """Research a parked QUESTION of session ID, starting from that session's findings."""
    boot()
    from deepthink_site.cli import running
    from sessions_app.actions.accounts import terminal_user

    return running.follow_up(terminal_user(user), **options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.argument("conflict", type=int)
@click.argument("side", type=click.Choice(["left", "right"]))
@click.option("--reason", required=True, metavar="TEXT", help="Why that side is right.")
@json_option
@user_option
def resolve(**options: Any) -> int:
    """Decide a CONFLICT of session ID for one side, as its report shows them."""
    boot()
    from deepthink_site.cli import deciding

    return deciding.resolve(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@user_option
def cancel(session_id: str, user: str | None) -> int:
    """Stop session ID, wherever it runs. What it has stored stays."""
    boot()
    from sessions_app.actions.accounts import terminal_user
    from sessions_app.actions.endings import cancel_session
    from sessions_app.selectors.access import session_named

    person = terminal_user(user)
    cancel_session(session_named(person, session_id).pk, person)
    click.echo("Cancelled.", err=True)
    return 0


@click.command()
@click.argument("session_id", metavar="ID")
@json_option
@user_option
def retry(user: str | None, **options: Any) -> int:
    """Take up the cancelled session ID, or what has failed in it."""
    boot()
    from deepthink_site.cli import running
    from sessions_app.actions.accounts import terminal_user

    return running.retry(terminal_user(user), **options)


COMMANDS = [decide, plan, follow_up, resolve, cancel, retry]
