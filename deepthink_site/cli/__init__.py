"""The `deepthink` command. Django is loaded only once a command needs it, so that help is quick."""

import re
import signal
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO

import click

from engine.errors import BadInput, DeepthinkError
from engine.rules.caps import Caps
from engine.values import Depth

INTERRUPTED = 130

_user = click.option("--user", metavar="NAME", help="Act as this user instead of 'local'.")
_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_docs = click.option(
    "--docs", multiple=True, metavar="PATH", help="A folder or file to read. May be repeated."
)
_secondary = click.option(
    "--secondary", multiple=True, metavar="PATH", help="Like --docs, for second-hand accounts."
)


@click.command(
    epilog="Other commands, each with --help: "
    "ask, audit, check, decide, doctor, domain, follow-up, memory, plan, report, resolve, revise, "
    "search, serve, user."
)
@click.argument("goal", required=False)
@_docs
@_secondary
@click.option("--web/--no-web", default=None, help="Search the web.  [default: unless --docs]")
@click.option(
    "--url", "urls", multiple=True, metavar="URL", help="A page to read. May be repeated."
)
@click.option("--allow", multiple=True, metavar="DOMAINS", help="Read only these, such as .gov")
@click.option("--block", multiple=True, metavar="DOMAINS", help="Never read these.")
@click.option(
    "--since", default="", metavar="DATE", help="Only pages from 2025, 2025-03 or a day on."
)
@click.option("--until", default="", metavar="DATE", help="Only pages up to then.")
@click.option("--auto", is_flag=True, help="Pass every checkpoint without asking.")
@click.option("--depth", type=click.Choice([depth.value for depth in Depth]))
@click.option(
    "--domain", metavar="NAME", default="", help="The field of research.  [default: detected]"
)
@click.option("--language", metavar="CODE", default="", help="The report's language, such as zh.")
@click.option("--council", is_flag=True, help="Have simulated experts debate every task.")
@click.option(
    "--pattern",
    metavar="NAME",
    help="reflection, react, chain-of-thought or tree-of-thought.  [default: by task]",
)
@click.option("--transparency", metavar="LEVEL", help="none, summary or full: the thinking shown.")
@click.option("--max-tokens", type=int, metavar="N", help="A cap on tokens read and written.")
@click.option("--max-dollars", type=float, metavar="X", help="A cap on the model's cost.")
@click.option("--max-minutes", type=float, metavar="X", help="A cap on running time.")
@click.option("--resume", metavar="ID", help="Go on with a session, with any new caps.")
@click.option("--retry", type=int, metavar="THREAD", help="With --resume: a failed thread alone.")
@click.option("--status", metavar="ID", help="Show a session as it stands.")
@click.option("--list", "list_all", is_flag=True, help="List your sessions.")
@_json
@_user
def research(
    goal: str | None, resume: str | None, status: str | None, list_all: bool, **options: Any
) -> int:
    """Research GOAL and print a report whose every factual sentence cites its passage.

    With no arguments, offers your unfinished sessions.
    """
    if sum(choice is not None for choice in (goal, resume, status)) + list_all > 1:
        raise BadInput("Give only one of GOAL, --resume, --status and --list.")
    reach = {
        name: options.pop(name) for name in ("web", "urls", "allow", "block", "since", "until")
    }
    layer = _layer(*map(options.pop, ("council", "pattern", "transparency")))
    shaping = [
        layer,
        *reach.values(),
        *(options[name] for name in ("docs", "secondary", "depth", "language")),
    ]
    if goal is None and (any(shaping) or reach["web"] is False):
        raise BadInput('Sources and settings need a goal: deepthink "GOAL" --docs PATH')
    caps = Caps(*(options.pop(f"max_{unit}") for unit in ("tokens", "dollars", "minutes")))
    retry = options.pop("retry")
    if (retry is not None and resume is None) or (caps and goal is None and resume is None):
        raise BadInput("A cap needs a goal or --resume ID, and --retry needs --resume ID.")
    _boot()
    from deepthink_site.cli import overview, running
    from engine.web.bounds import typed_reach
    from sessions_app.actions.accounts import terminal_user

    user, as_json, auto = terminal_user(options.pop("user")), options["as_json"], options["auto"]
    if goal is not None:
        return running.start(
            user, goal, caps=caps, reach=typed_reach(**reach), layer=layer, **options
        )
    if status is not None:
        return overview.show_status(user, status, as_json)
    if list_all or (as_json and resume is None):
        return overview.list_sessions(user, as_json)
    chosen = overview.offer_unfinished(user) if resume is None else resume
    return 0 if chosen is None else running.resume(user, chosen, auto, as_json, caps, retry)


def _layer(council: bool, pattern: str | None, transparency: str | None) -> dict[str, Any]:
    """The session's own settings. What is not given is left to the layers below."""
    typed = {"pattern": pattern, "transparency": transparency}
    thinking = {name: re.sub("[_ ]", "-", value.lower()) for name, value in typed.items() if value}
    return {
        name: value for name, value in {"council": council, "thinking": thinking}.items() if value
    }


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
@_json
@_user
def decide(**options: Any) -> int:
    """Decide a waiting CHECKPOINT of session ID. `deepthink --status ID` lists them."""
    _boot()
    from deepthink_site.cli import deciding

    return deciding.decide_from_options(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.option("--add", metavar="QUESTION", help="Add a task. Without room, it is parked.")
@click.option("--skip", type=int, metavar="TASK", help="Skip a task, by id.")
@click.option("--stop", type=int, metavar="THREAD", help="End a thread's searching, by id.")
@_json
@_user
def plan(**options: Any) -> int:
    """Print the brief and plan of session ID, or steer it once it is approved."""
    _boot()
    from deepthink_site.cli import planning

    return planning.plan(**options)


@click.command(name="follow-up")
@click.argument("session_id", metavar="ID")
@click.argument("question", type=int)
@click.option("--auto", is_flag=True, help="Pass every checkpoint without asking.")
@_json
@_user
def follow_up(user: str | None, **options: Any) -> int:
    """Research a parked QUESTION of session ID, starting from that session's findings."""
    _boot()
    from deepthink_site.cli import running
    from sessions_app.actions.accounts import terminal_user

    return running.follow_up(terminal_user(user), **options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.argument("conflict", type=int)
@click.argument("side", type=click.Choice(["left", "right"]))
@click.option("--reason", required=True, metavar="TEXT", help="Why that side is right.")
@_json
@_user
def resolve(**options: Any) -> int:
    """Decide a CONFLICT of session ID for one side, as its report shows them."""
    _boot()
    from deepthink_site.cli import deciding

    return deciding.resolve(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.option("--version", type=click.IntRange(1, 10**6), metavar="N", help="[default: the latest]")
@click.option("--body", is_flag=True, help="Only the part that you may edit.")
@_user
def report(**options: Any) -> int:
    """Print the report of session ID, in any of its versions."""
    _boot()
    from deepthink_site.cli import reworking

    return reworking.report(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.argument("instruction", required=False)
@click.option("--edit", type=click.File("rb"), help="The report's Markdown, as you have edited it.")
@_json
@_user
def revise(**options: Any) -> int:
    """Make a new version of a report, by an INSTRUCTION or by hand, with no new research."""
    _boot()
    from deepthink_site.cli import reworking

    return reworking.revise(**options)


@click.command()
@click.argument("session_id", metavar="ID")
@click.argument("question")
@_json
@_user
def ask(**options: Any) -> int:
    """Answer a follow-up QUESTION from the evidence of session ID."""
    _boot()
    from deepthink_site.cli import reworking

    return reworking.ask(**options)


@click.command()
@click.argument("file", type=click.File("rb"))
def check(file: BinaryIO) -> int:
    """Judge each claim in FILE against the evidence that comes with it. - is standard input.

    \b
    FILE has a row to a line: {"id", "claim", "evidence": [{"id", "title", "text"}]}
    It prints a row for each: {"id", "verdict", "confidence", "quote"}
    """
    _boot()
    from deepthink_site.cli import checking

    return checking.check(file)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_docs
@_secondary
@click.option(
    "--fetch/--no-fetch", default=True, help="Whether to open its links and ask registries."
)
@_json
@_user
def audit(user: str | None, **options: Any) -> int:
    """Check the report in FILE against the sources that it cites, and against --docs.

    FILE is Markdown, HTML, DOCX or PDF, with links, footnotes or numbered references.
    """
    _boot()
    from deepthink_site.cli import running
    from sessions_app.actions.accounts import terminal_user

    return running.audit(terminal_user(user), **options)


@click.command()
@_json
def doctor(as_json: bool) -> int:
    """Try the model, the judge and each search service and registry, and say how to fix any."""
    _boot()
    from deepthink_site.cli import diagnosing

    return diagnosing.doctor(as_json)


@click.command()
@click.option("--forget", type=int, metavar="ID", help="Delete one memory.")
@click.option("--forget-all", is_flag=True, help="Delete them all.")
@_json
@_user
def memory(**options: Any) -> int:
    """List what is remembered of your earlier findings, decisions and preferences."""
    _boot()
    from deepthink_site.cli import remembering

    return remembering.memory(**options)


@click.group(name="domain")
def domains() -> None:
    """List, export and import fields of research."""


@domains.command(name="list")
def list_domains() -> int:
    """Print each domain's name and title."""
    _boot()
    from deepthink_site.cli import fields

    return fields.list_domains()


@domains.command(name="export")
@click.argument("name")
def export_domain(name: str) -> int:
    """Print the domain NAME as JSON."""
    _boot()
    from deepthink_site.cli import fields

    return fields.export_domain(name)


@domains.command(name="import")
@click.argument("file", type=click.File("rb"))
def import_domain(file: BinaryIO) -> int:
    """Add the domain in FILE, or replace the one of its name."""
    _boot()
    from deepthink_site.cli import fields

    return fields.import_domain(file)


@click.group(name="user")
def users() -> None:
    """Manage accounts."""


@users.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="Let them into the admin.")
@click.option("--token", is_flag=True, help="Print a new API token, as the last line.")
def add(name: str, admin: bool, token: bool) -> int:
    """Add the account NAME, without a password. With --token, it may exist already."""
    _boot()
    from sessions_app.actions.accounts import add_user, issue_token

    user = add_user(name, admin=admin, may_exist=token)
    click.echo(issue_token(user) if token else f"Added {user}.")
    return 0


@click.command()
@click.argument("query")
@_docs
@click.option("--limit", default=10, type=click.IntRange(1, 100), help="How many passages.")
@_json
@_user
def search(**options: Any) -> int:
    """Print the passages that best match QUERY. Needs no model."""
    _boot()
    from deepthink_site.cli import searching

    return searching.search(**options)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--workers", type=click.IntRange(1, 64), help="Jobs at once.  [default: 6]")
def serve(**options: Any) -> int:
    """Run the web app, its workers and the local models until Ctrl-C."""
    _boot()
    from deepthink_site.cli import serving

    return serving.serve(**options)


def main() -> None:
    arguments = sys.argv[1:]
    command, name = research, "deepthink"
    others = (
        *(ask, audit, check, decide, doctor, domains, follow_up, memory, plan, report, resolve),
        *(revise, search, serve, users),
    )
    commands = {other.name: other for other in others}
    if arguments and arguments[0] in commands:
        command, name = commands[arguments[0]], f"deepthink {arguments.pop(0)}"
    # A service manager's stop and a closed terminal are handled as Ctrl-C is.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if stop is not signal.SIGHUP or signal.getsignal(stop) is not signal.SIG_IGN:  # nohup
            signal.signal(stop, signal.default_int_handler)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if any(argument != argument.encode(errors="replace").decode() for argument in arguments):
            raise BadInput("An argument is not UTF-8 text. Retype it, or rename the folder.")
        sys.exit(command.main(arguments, name, standalone_mode=False))
    except click.ClickException as error:
        click.echo(f"{error.format_message()} See: {name} --help", err=True)
        sys.exit(2)
    except DeepthinkError as error:
        click.echo(str(error), err=True)
        sys.exit(2 if isinstance(error, BadInput) else 1)
    except click.Abort:
        sys.exit(INTERRUPTED)


def _boot() -> None:
    from deepthink_site.boot import boot

    boot()
