"""The `deepthink` command."""

import signal
import sys
from io import TextIOWrapper

import click

from deepthink_site.cli.commands import agents, reports, sessions, site, tools
from deepthink_site.cli.commands.research import research
from engine.errors import BadInput, DeepthinkError

INTERRUPTED = 130


def main() -> None:
    arguments = sys.argv[1:]
    command, name = research, "deepthink"
    groups = (agents, reports, sessions, site, tools)
    commands = {other.name or "": other for group in groups for other in group.COMMANDS}
    research.epilog = f"Other commands, each with --help: {', '.join(sorted(commands))}."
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
    except Exception as error:
        from sessions_app.storage import trouble_in

        if not (trouble := trouble_in(error)):
            raise
        sys.exit(trouble)
