"""A parser process: `python -m engine.backends.pages.parser SOCKET`. See `parsers.py`."""

import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from engine.backends.pages.formats import read_reply
from engine.backends.pages.parsers import IDLE_SECONDS, OUTCOME
from engine.errors import Unreadable
from engine.sources.document import Document

_MAX_MEMORY = 2 * 1024**3
_LONGEST_PARSE = 60  # seconds, for when the worker that would have killed it has died itself


def _outcome(content_type: str, body: bytes) -> Document | str:
    try:
        document = read_reply(content_type, body)
    except Unreadable as problem:
        return str(problem)
    except Exception as error:  # noqa: BLE001 - parsers raise anything at odd files
        return f"it is corrupt ({error!r:.120})"
    return document if document.blocks else "it holds no text"


def _serve(worker: Connection) -> None:
    while worker.poll(2 * IDLE_SECONDS):
        content_type, body = worker.recv_bytes().decode(), worker.recv_bytes()
        signal.alarm(_LONGEST_PARSE)
        worker.send_bytes(OUTCOME.dump_json(_outcome(content_type, body)))
        signal.alarm(0)


if __name__ == "__main__":
    with suppress(ValueError):  # macOS has no such limit
        resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY, _MAX_MEMORY))
    with suppress(EOFError, ConnectionError):
        _serve(Connection(int(sys.argv[1])))
