"""The model process: one per supervisor, on loopback, shared by all its workers."""

import json
import secrets
import select
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from engine.backends.local.shelf import Shelf
from engine.backends.local.values import ModelKind


class ModelServer(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, key: str, shelf: Shelf) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.key = key
        self._shelf = shelf
        # Each model uses every core, and two at once would run slower than one after the other.
        # One lasting thread also spares each request its own memory arena and OpenMP team.
        self._cores = ThreadPoolExecutor(1)
        self._busy_seconds = 0.0

    def answer(
        self, path: str, request: dict[str, Any], is_awaited: Callable[[], bool]
    ) -> tuple[int, object]:
        if path == "/busy":
            return 200, self._busy_seconds
        name = request["model"]
        state = self._shelf.prepare(name, ModelKind(request.get("kind", ModelKind.LLM)))
        if path == "/prepare":
            return 200, asdict(state)
        if not state.ready:
            return 503, {"error": state.error or f"{name} is still loading"}
        if path in ("/classify", "/embed"):
            model = self._shelf[name]
            work = partial(model.embed if path == "/embed" else model.logits, request["inputs"])
            # A person's search must not wait minutes for a language model's reply.
            return 200, work() if request["is_urgent"] else self._in_turn(work)
        queued = time.monotonic()

        def chat() -> dict[str, Any]:
            if not is_awaited():  # as when its session has been cancelled
                return {}
            waited = time.monotonic() - queued
            return {"queued_seconds": waited, **self._shelf[name].chat(request, is_awaited)}

        reply = self._in_turn(chat)
        return (200 if "choices" in reply else 400), reply

    def _in_turn(self, work: Callable[[], Any]) -> Any:
        def timed() -> Any:
            began, result = time.monotonic(), work()
            self._busy_seconds += time.monotonic() - began
            return result

        return self._cores.submit(timed).result()


class _Handler(BaseHTTPRequestHandler):
    server: ModelServer

    def do_POST(self) -> None:
        expected = f"Bearer {self.server.key}"
        if not secrets.compare_digest(
            self.headers.get("Authorization", "").encode(), expected.encode()
        ):
            self.send_error(401)
            return
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, reply = self.server.answer(self.path, request, self._is_awaited)
        body = json.dumps(reply).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def _is_awaited(self) -> bool:
        """After its request, all that a client can send is the end of the connection."""
        return not select.select([self.connection], [], [], 0)[0]

    def log_message(self, format: str, *args: object) -> None:
        """Requests are recorded in the database; a line for each here would only be noise."""
