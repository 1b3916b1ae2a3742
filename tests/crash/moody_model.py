"""A model server that takes its time, can be made to fail, and notes what it is asked and when."""

import json
import select
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.fakes import careful_reader
from tests.model_server import completion


@dataclass
class Asked:
    model: str
    name: str
    prompt: str
    began: float
    ended: float | None = None
    was_answered: bool = False


class MoodyModel(ThreadingHTTPServer):
    """`mood(asked)` is None, a status, "hang" or "cut"."""

    request_queue_size = 256

    def __init__(self, latency):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.latency, self.asked = latency, []
        self.mood = lambda asked: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        began = time.time()
        with suppress(ConnectionError, json.JSONDecodeError):  # its client has been killed
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            shape = request["response_format"]["json_schema"]
            asked = Asked(request["model"], shape["name"], request["messages"][0]["content"], began)
            self.server.asked.append(asked)
            try:
                self._answer(asked, shape["schema"])
            finally:
                asked.ended = asked.ended or time.time()

    def _answer(self, asked, schema):
        mood = self.server.mood(asked)
        seconds = 600 if mood == "hang" else self.server.latency
        if select.select([self.connection], [], [], seconds)[0]:
            return  # it has hung up
        if isinstance(mood, int):
            self.send_error(mood)
            return
        reply = careful_reader(asked.name, asked.prompt, schema)
        body = json.dumps(completion(json.dumps(reply))).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        asked.ended = time.time()  # before its client can know
        self.wfile.write(body[: len(body) // 2] if mood == "cut" else body)
        asked.was_answered = mood is None

    def log_message(self, *args):
        pass
