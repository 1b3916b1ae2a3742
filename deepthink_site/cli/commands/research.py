"""The command without a name, which takes a goal."""

import re
from typing import Any

import click

from deepthink_site.cli.commands import (
    boot,
    docs_option,
    json_option,
    secondary_option,
    user_option,
)
from engine.errors import BadInput
from engine.rules.caps import Caps
from engine.values import Depth


@click.command()
@click.argument("goal", required=False)
@docs_option
@secondary_option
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
@json_option
@user_option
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
    boot(with_workers=goal is not None)
    from sessions_app.actions.accounts import terminal_user

    user, as_json, auto = terminal_user(options.pop("user")), options["as_json"], options["auto"]
    if list_all or (as_json and (goal, resume, status) == (None, None, None)):
        from deepthink_site.cli import listing

        return listing.list_sessions(user, as_json)
    from deepthink_site.cli import overview, running
    from engine.web.bounds import typed_reach

    if goal is not None:
        return running.start(
            user, goal, caps=caps, reach=typed_reach(**reach), layer=layer, **options
        )
    if status is not None:
        return overview.show_status(user, status, as_json)
    chosen = overview.offer_unfinished(user) if resume is None else resume
    return 0 if chosen is None else running.resume(user, chosen, auto, as_json, caps, retry)


def _layer(council: bool, pattern: str | None, transparency: str | None) -> dict[str, Any]:
    """The session's own settings. What is not given is left to the layers below."""
    typed = {"pattern": pattern, "transparency": transparency}
    thinking = {name: re.sub("[_ ]", "-", value.lower()) for name, value in typed.items() if value}
    return {
        name: value for name, value in {"council": council, "thinking": thinking}.items() if value
    }
