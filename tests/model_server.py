"""An OpenAI-compatible server on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fakes import Script


def completion(content, finish_reason="stop", prompt_tokens=100):
    return {
        "choices": [{"message": {"content": content}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 10},
    }


class ModelServer(ThreadingHTTPServer):
    """Answers from `script`, unless `intercept(request)` returns (status, body[, headers])."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = Script()
        self.intercept = lambda request: None
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        self.requests.append(request)
        if intercepted := self.intercept(request):
            return intercepted
        shape = request["response_format"]["json_schema"]
        reply = self.script.reply(shape["name"], request["messages"][0]["content"], shape["schema"])
        return 200, completion(reply.text, reply.finish_reason)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, body, *headers = self.server.answer(request)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):  # tests kill their clients
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *args):
        pass
