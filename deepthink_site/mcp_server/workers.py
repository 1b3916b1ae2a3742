"""The workers of one MCP server."""

import secrets
import threading
from contextlib import ExitStack

from deepthink_site.cli.running import own_workers
from deepthink_site.supervisor.supervisor import Supervisor

QUEUE_PREFIX = "mcp-"
CLIENT_LEFT = "Its MCP server was stopped. Its work so far is saved."


class Workers:
    """Started when first needed: a client starts its servers for every conversation."""

    def __init__(self) -> None:
        self.queue = QUEUE_PREFIX + secrets.token_hex(8)
        self._supervisor: Supervisor | None = None
        self._stack = ExitStack()
        self._lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            if self._supervisor is None:
                self._supervisor = self._stack.enter_context(own_workers(self.queue, CLIENT_LEFT))

    def check(self) -> bool:
        return self._supervisor is None or self._supervisor.check()

    def close(self) -> None:
        """Pauses what is running. For the main thread, as it holds back signals meanwhile."""
        with self._lock:
            self._stack.close()
