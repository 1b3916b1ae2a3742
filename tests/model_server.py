"""An OpenAI-compatible server on loopback."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from inspect import isgenerator

from tests.fakes import Script
from tests.search_models import Concepts


def completion(content, finish_reason="stop", prompt_tokens=100):
    return {
        "choices": [{"message": {"content": content}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 10},
    }


class ModelServer(ThreadingHTTPServer):
    """Answers from `script`, unless `intercept(request)` returns (status, body[, headers]).

    A body that is a generator is sent piece by piece. `pages` holds what GET answers, by path.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = Script()
        self.intercept = lambda request: None
        self.requests = []
        self.pages = {}
        self.headers_got = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        self.requests.append(request)
        if intercepted := self.intercept(request):
            return intercepted
        if "input" in request:
            vectors = enumerate(Concepts().embed(request["input"]))
            return 200, {"data": [{"index": n, "embedding": vector} for n, vector in vectors]}
        shape = request["response_format"]["json_schema"]
        reply = self.script.reply(shape["name"], request["messages"][0]["content"], shape["schema"])
        return 200, completion(reply.text, reply.finish_reason)


def drip():
    """What DeepSeek sends while a request is queued, here until the client hangs up."""
    while True:
        yield "\n"
        time.sleep(0.05)


def stream(*chunks):
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(*self.server.answer(request))

    def do_GET(self):
        page = self.server.pages.get(self.path.partition("?")[0])
        self._send(*(404, "404 page not found") if page is None else (200, page))

    def _send(self, status, body, headers=()):
        self.server.headers_got.append(self.headers)
        headers = dict(headers)
        if not isgenerator(body):
            body = [body if isinstance(body, str) else json.dumps(body)]
            headers["Content-Length"] = len(body[0].encode())
        with suppress(ConnectionError):  # tests kill their clients
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in body:
                self.wfile.write(piece.encode())

    def log_message(self, *args):
        pass
