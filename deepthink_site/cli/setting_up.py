"""`deepthink setup`."""

import sys
from dataclasses import replace

import click

from deepthink_site.cli import output
from deepthink_site.cli.checking import running_models
from engine.errors import BadInput
from sessions_app import variables
from sessions_app.actions.setup import Choice, save_choice, try_choice, values_of
from sessions_app.diagnosis import Health
from sessions_app.providers import (
    EMBEDDED,
    GENERAL_SEARCH,
    NO_SEARCH,
    OTHER,
    PROVIDERS,
    saved_choice,
)


def setup(keys_from_stdin: bool, test: bool, **given: str | None) -> int:
    """Keys are no options, since any user of a machine can read a command line."""
    named, saved = (
        {name: value for name, value in given.items() if value is not None},
        saved_choice(),
    )
    if named or keys_from_stdin:
        is_same = named.get("provider", saved["provider"]) == saved["provider"]
        choice = Choice(**saved | ({} if is_same else {"model": "", "window": ""}) | named)
        if keys_from_stdin:
            choice = replace(choice, key=sys.stdin.readline(), search_key=sys.stdin.readline())
    elif output.has_terminal():
        choice = _asked(saved)
    else:
        raise BadInput("There is no terminal to ask at. See the options: deepthink setup --help")
    if test and not _works(choice):
        raise BadInput("Nothing is saved. Put that right, or add --no-test to save it anyway.")
    save_choice(choice)
    output.tell("Saved. A running server uses it from its next job.")
    if fixed := ", ".join(variables.in_environment()):
        output.tell(f"The environment sets {fixed}, and overrides what is saved.", "yellow")
    return 0


def _works(choice: Choice) -> bool:
    with variables.on_trial(values_of(choice)), running_models() as local:
        checks = try_choice(choice, local)
    for check in checks:
        output.tell(f"{check.health:<8}{check.name}: {check.detail}")
    return all(check.health is not Health.FAILS for check in checks)


def _asked(saved: dict[str, str]) -> Choice:
    for name, one in PROVIDERS.items():
        output.tell(f"  {name:<12}{one.title}")
    typed = {"provider": _ask("Provider", saved["provider"], list(PROVIDERS))}
    was = (
        saved
        if typed["provider"] == saved["provider"]
        else {"model": PROVIDERS[typed["provider"]].model}
    )
    if typed["provider"] == OTHER:
        typed["url"] = _ask("Its address", was.get("url", ""))
    if typed["provider"] != EMBEDDED:
        typed["model"] = _ask("The model's name", was["model"])
        typed["window"] = _ask("Its window in tokens, if you know it", was.get("window", ""))
        typed["key"] = _ask_key()
    typed["search"] = _ask("General web search", saved["search"], [*GENERAL_SEARCH, NO_SEARCH])
    if service := GENERAL_SEARCH.get(typed["search"]):
        if service.variable.endswith("_URL"):
            typed["search_url"] = _ask("Its address", saved["search_url"])
        else:
            typed["search_key"] = _ask_key()
    return Choice(**typed)


def _ask(question: str, default: str, among: list[str] | None = None) -> str:
    kind = click.Choice(among, case_sensitive=False) if among else str
    return str(click.prompt(question, default, type=kind, show_default=bool(default), err=True))


def _ask_key() -> str:
    question = "Its key, which is not shown (Enter keeps a saved one)"
    return str(click.prompt(question, "", hide_input=True, show_default=False, err=True))
