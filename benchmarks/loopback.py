"""A model server on loopback that takes a fixed time over each call, and notes when.

It copies sentences from the passages that it is shown, so that a session has claims to work on.
"""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from engine.language import estimate_tokens
from engine.text.sentences import sentences
from engine.text.terms import coverage


class SlowModel(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, latency: float, questions: list[str], claims_per_passage: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.latency, self.questions, self.claims = latency, questions, claims_per_passage
        self.calls: list[tuple[float, float]] = []
        """When each began and ended."""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reply(self, name: str, prompt: str, schema: dict[str, Any]) -> Any:
        if name == "brief":
            return _emptiest(schema) | {"questions": self.questions}
        if name == "draft":
            shown = re.findall(r'<passage key="(P\d+)".*?>\n(.*?)\n</passage>', prompt, re.DOTALL)
            return {key: sentences(text)[: self.claims] for key, text in shown}
        if name == "judge":
            statement = re.findall(r"Statement: (.*)", prompt)[0]
            keyed = re.findall(r"^\[(S\d+)\] (.*)", prompt, re.MULTILINE)
            keys = [key for key, text in keyed if coverage(statement, text) >= 0.9][:1]
            return {"sentences": keys, "verdict": "supported" if keys else "not stated"}
        if name == "critique":
            return {
                "weaknesses": [{"problem": "It omits defaults.", "question": "Which defaults?"}]
            }
        if name == "outline":
            keys = schema["properties"]["sections"]["items"]["properties"]["facts"]["items"]["enum"]
            parts = zip(("Design", "Use", "Upkeep", "Limits"), range(4), strict=True)
            return {"sections": [{"heading": one, "facts": keys[n::4]} for one, n in parts]}
        if name in ("section", "answer"):
            facts = re.findall(r"^- (.*)", prompt, re.MULTILINE)
            return {"paragraph": " ".join(facts[:6] if name == "answer" else facts)}
        return _emptiest(schema)


def _emptiest(schema: dict[str, Any]) -> Any:
    if schema["type"] == "object":
        return {name: _emptiest(field) for name, field in schema["properties"].items()}
    if schema["type"] == "integer":
        return 0
    return [] if schema["type"] == "array" else schema.get("enum", [""])[0]


class _Handler(BaseHTTPRequestHandler):
    server: SlowModel

    def do_POST(self) -> None:
        began = time.time()
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        shape, prompt = request["response_format"]["json_schema"], request["messages"][0]["content"]
        text = json.dumps(self.server.reply(shape["name"], prompt, shape["schema"]))
        usage = {
            "prompt_tokens": estimate_tokens(prompt),
            "completion_tokens": estimate_tokens(text),
        }
        choice = {"message": {"content": text}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice], "usage": usage}).encode()
        time.sleep(max(0.0, began + self.server.latency - time.time()))
        self.server.calls.append((began, time.time()))
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass
