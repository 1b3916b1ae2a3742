"""The one client for every server that speaks OpenAI's chat API."""

import json
from functools import cache
from ssl import SSLContext
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from engine.backends.llm import failures
from engine.errors import Hiccup, Outage
from engine.language import estimate_tokens
from engine.ports import Reply, Request

_FORMATS = ("json_schema", "json_object", "none")
_FORMAT_COMPLAINTS = ("response_format", "json_schema", "json_object", "schema", "json mode")


@cache
def trusted_authorities() -> SSLContext:
    """Loading them takes longer than a call to a local server."""
    return httpx2.create_ssl_context()


class OpenAICompatible:
    """Learns from a server's refusals which parameters it takes, and remembers that."""

    def __init__(
        self,
        base_url: str,
        api_key: str,
        name: str,
        *,
        timeout: float | None = 600,
        enforces_schema: bool = False,
    ) -> None:
        self.name = name
        self._key = api_key
        self._enforces_schema = enforces_schema
        url = urlsplit(base_url)
        self._server = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=api_key or "none",
            timeout=openai.Timeout(timeout, connect=10),
            max_retries=0,  # the client's own retries would hammer an account that has no credit
            # A proxy from the environment must not get the traffic of a server on this machine.
            http_client=openai.DefaultHttpxClient(
                trust_env=url.hostname not in ("127.0.0.1", "localhost", "::1"),
                verify=trusted_authorities(),
            ),
        )
        self._refused: set[str] = set()
        # Ollama and LM Studio only read the old name; OpenAI's newer models refuse it.
        if url.hostname == "api.openai.com":
            self._refused.add("max_tokens")

    def complete(self, request: Request) -> Reply:
        while True:
            parameters = self._parameters(request)
            try:
                raw = self._client.chat.completions.with_raw_response.create(**parameters)
            except openai.APIStatusError as error:
                if not self._learn(error, parameters):
                    wait = error.response.headers.get("retry-after", "")
                    raise self._explain(error.status_code, error.response.text, wait) from error
            except openai.APITimeoutError as error:
                message = f"The model server at {self._server} did not answer in time."
                raise Hiccup(f"{message} Check OPENAI_BASE_URL, or try again later.") from error
            except openai.APIConnectionError as error:
                raise failures.unreachable(self._server) from error
            else:
                return self._reply(raw.text, request)

    def _parameters(self, request: Request) -> dict[str, Any]:
        # Some servers accept `response_format` and then ignore it.
        prompt = request.prompt if self._enforces_schema else request.prompt_with_schema
        limit = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        optional = {"temperature": 0, limit: request.max_tokens}
        parameters: dict[str, Any] = {
            "model": self.name,
            "messages": [{"role": "user", "content": prompt}],
            **{name: value for name, value in optional.items() if name not in self._refused},
        }
        kind = next(kind for kind in _FORMATS if kind not in self._refused)
        if kind == "json_schema":
            name = request.position.partition("/")[0].partition("#")[0]
            schema = {"name": name, "strict": True, "schema": request.schema}
            parameters["response_format"] = {"type": kind, "json_schema": schema}
        elif kind == "json_object":
            parameters["response_format"] = {"type": kind}
        return parameters

    def _learn(self, error: openai.APIStatusError, sent: dict[str, Any]) -> bool:
        """Drops the parameter that a refusal names. False where it names none that we sent."""
        if error.status_code not in (400, 422):
            return False
        said = error.response.text.lower()
        if "context" in said:
            return False  # an overflow's message often mentions max_tokens
        if "response_format" in sent and any(word in said for word in _FORMAT_COMPLAINTS):
            self._refused.add(sent["response_format"]["type"])
            return True
        optional = ("temperature", "max_tokens", "max_completion_tokens")
        named = {name for name in optional if name in sent and name in said}
        self._refused |= named
        return bool(named)

    def _reply(self, text: str, request: Request) -> Reply:
        try:
            body = json.loads(text)
            if error := body.get("error"):  # OpenRouter sends these with status 200
                code = error.get("code") if isinstance(error, dict) else None
                raise self._explain(code if isinstance(code, int) else 502, text)
            choice, usage = body["choices"][0], body.get("usage") or {}
            message = choice["message"]
            reply = Reply(
                text=str(message.get("content") or "").encode(errors="replace").decode(),
                finish_reason="refusal"
                if message.get("refusal")
                else choice.get("finish_reason") or "",
                prompt_tokens=int(usage.get("prompt_tokens") or 0),
                completion_tokens=int(usage.get("completion_tokens") or 0),
                waited=float(body.get("queued_seconds") or 0),  # only the model process says
                reasoning_tokens=_reasoning_tokens(message, usage),
            )
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Hiccup(
                f"The server at {self._server} did not answer with a chat completion. "
                "Check OPENAI_BASE_URL."
            ) from error
        # Ollama drops the front of a prompt that is too long, and answers all the same.
        if 1000 < reply.prompt_tokens < estimate_tokens(request.prompt) * 0.4:
            raise failures.too_long(self.name)
        return reply

    def _explain(self, status: int, body: str, retry_after: str = "") -> Outage:
        if len(self._key) >= 8:
            body = body.replace(self._key, "[key]")
        wait = float(retry_after) if retry_after.isdecimal() else None
        return failures.explain(status, body, self._server, self.name, wait)


def _reasoning_tokens(message: dict[str, Any], usage: dict[str, Any]) -> int:
    """Some servers count them, and others only hand over the text."""
    counted = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    inline = str(message.get("content") or "").rpartition("</think>")[0]
    text = message.get("reasoning_content") or message.get("reasoning") or inline
    return int(counted or estimate_tokens(str(text)))
