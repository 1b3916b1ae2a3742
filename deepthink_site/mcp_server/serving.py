"""The life of the server's process, which ends with its client."""

import os
import threading
from contextlib import closing, suppress
from typing import Any, NoReturn

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server

from deepthink_site.mcp_server.protocol import server_for
from deepthink_site.mcp_server.tools import Tools
from deepthink_site.mcp_server.workers import Workers
from sessions_app.actions.accounts import terminal_user


def serve(user: str | None) -> NoReturn:
    with closing(Workers()) as workers, suppress(KeyboardInterrupt):
        server = server_for(Tools(terminal_user(user), workers))
        # Not in this thread, where a signal could not interrupt the SDK's read of standard input.
        talk = threading.Thread(target=anyio.run, args=(_talk, server), daemon=True)
        talk.start()
        while workers.check() and talk.is_alive():
            talk.join(0.5)
    # A plain exit would wait for the threads of a check that nobody is left to read.
    os._exit(0)


async def _talk(server: Server[Any]) -> None:
    """Meanwhile the SDK points standard output at standard error, so nothing strays into it."""
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
