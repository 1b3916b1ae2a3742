"""A web site or a service on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl


def reply(body, status=200, kind=None, **headers):
    """JSON, unless the body is text or bytes."""
    is_json = not isinstance(body, str | bytes)
    body = json.dumps(body) if is_json else body
    data = body if isinstance(body, bytes) else body.encode()
    kind = kind or ("application/json" if is_json else "text/html")
    return (
        status,
        {"Content-Type": kind} | {k.replace("_", "-"): v for k, v in headers.items()},
        data,
    )


class WebServer(ThreadingHTTPServer):
    """Serves `pages` by path, and `otherwise` elsewhere.

    Each is a `reply`, or a function of the request that gives one. A body may be a generator.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.otherwise = reply("", 404)
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def asked(self):
        return [request.path for request in self.requests]

    def add(self, path, body, kind=None, status=200, **headers):
        self.pages[path] = body if callable(body) else reply(body, status, kind, **headers)
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        params = json.loads(sent) if sent else dict(parse_qsl(query))
        request = SimpleNamespace(path=path, params=params, headers=self.headers)
        self.server.requests.append(request)
        page = self.server.pages.get(path, self.server.otherwise)
        status, headers, body = page(request) if callable(page) else page
        is_whole = isinstance(body, bytes)
        with suppress(ConnectionError):  # a reader hangs up on what is too large
            self.send_response(status)
            for name, value in (
                {"Content-Length": len(body)} | headers if is_whole else headers
            ).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.writelines([body] if is_whole else body)

    do_POST = do_GET

    def log_message(self, *args):
        pass
