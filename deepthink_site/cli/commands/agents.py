"""Commands that hand Deepthink to an agent."""

from importlib.util import find_spec
from pathlib import Path

import click

from deepthink_site.cli.commands import boot, user_option
from engine.errors import BadInput
from engine.extras import install_command

_folder_option = click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="PATH",
    help="The folder of skills.  [default: skills in CLAUDE_CONFIG_DIR, or in ~/.claude]",
)


@click.command()
@user_option
def mcp(user: str | None) -> int:
    """Serve research and claim checking to an MCP client, over standard input and output."""
    if not find_spec("mcp"):
        raise BadInput(f"The MCP server needs the 'mcp' extra: {install_command('mcp')}")
    boot()
    from deepthink_site.mcp_server import serving

    return serving.serve(user)


@click.group()
def skill() -> None:
    """Manage thinking-engine, a skill that lets Claude Code drive this command."""


@skill.command()
@_folder_option
def install(folder: Path | None) -> int:
    """Write the skill, or bring it up to date."""
    boot()
    from deepthink_site.skill import installing

    return installing.install(folder)


@skill.command()
@_folder_option
def uninstall(folder: Path | None) -> int:
    """Remove the skill. Sessions stay, and so do files that you have added or edited."""
    boot()
    from deepthink_site.skill import installing

    return installing.uninstall(folder)


COMMANDS = [mcp, skill]
