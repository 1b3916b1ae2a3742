"""Parses pages in processes that can be killed, so that no page can hang or crash a worker.

They start when first needed, and end by themselves once they have been idle for a while.
"""

import os
import subprocess
import sys
import time
from multiprocessing import Pipe
from threading import Lock, Semaphore

from pydantic import TypeAdapter

from engine.errors import Unreadable
from engine.sources.document import Document

IDLE_SECONDS = 10.0
# JSON and not pickle, which would let a parser that a page has taken over run code in the worker.
OUTCOME: TypeAdapter[Document | str] = TypeAdapter(Document | str)

_AT_ONCE = min(4, os.cpu_count() or 1)


class Parsers:
    def __init__(self, module: str = "engine.backends.pages.parser") -> None:
        self._module = module
        self._slots = Semaphore(_AT_ONCE)
        self._lock = Lock()
        self._idle: list[_Parser] = []
        self._alive = 0

    def warm_up(self) -> None:
        """Starting one takes as long as fetching a page, so the two may as well overlap."""
        with self._lock:
            self._retire()
            if self._alive < _AT_ONCE:
                self._idle.append(self._started())

    def parse(self, content_type: str, body: bytes, seconds: float) -> Document:
        with self._slots:
            with self._lock:
                self._retire()
                parser = self._idle.pop(0) if self._idle else self._started()
            try:
                outcome = parser.parse(content_type, body, seconds)
            except BaseException:
                with self._lock:
                    self._kill(parser)
                raise
            with self._lock:
                self._idle.append(parser)
        if isinstance(outcome, str):
            raise Unreadable(outcome)
        return outcome

    def _started(self) -> "_Parser":
        parser = _Parser(self._module)
        self._alive += 1
        return parser

    def _retire(self) -> None:
        """Well before one would end by itself, so that none does so as it is handed a page."""
        for parser in [one for one in self._idle if not one.is_fresh]:
            self._idle.remove(parser)
            self._kill(parser)

    def _kill(self, parser: "_Parser") -> None:
        parser.kill()
        self._alive -= 1


class _Parser:
    def __init__(self, module: str) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            # -P: a folder called "engine" where the user stands must not be imported.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-Wignore", "-m", module, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )
        self._used = time.monotonic()

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() - self._used < IDLE_SECONDS and self._process.poll() is None

    def parse(self, content_type: str, body: bytes, seconds: float) -> Document | str:
        try:
            self._connection.send_bytes(content_type.encode())
            self._connection.send_bytes(body)
            if not self._connection.poll(max(seconds, 0)):
                raise Unreadable("it took too long to parse")
            outcome = OUTCOME.validate_json(self._connection.recv_bytes())
        except (EOFError, OSError) as error:
            raise Unreadable("it crashed the parser") from error
        self._used = time.monotonic()
        return outcome

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self._connection.close()
