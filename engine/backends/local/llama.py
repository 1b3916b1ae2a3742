"""The embedded LLM, served by llama.cpp inside this process."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

import xllamacpp

from engine.errors import Outage

_STREAMED = {"stream": True, "stream_options": {"include_usage": True}, "return_progress": True}


class Llama:
    def __init__(self, weights: Path, window: int, threads: int) -> None:
        params = xllamacpp.CommonParams()
        params.model.path = str(weights)
        params.n_ctx = window
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
        params.cache_ram_mib = 0  # by default it keeps up to 8 GB of old prompts
        params.cache_type_k = params.cache_type_v = (
            xllamacpp.ggml_type.GGML_TYPE_Q8_0
        )  # saves 0.4 GB
        params.n_batch = params.n_ubatch = 256
        params.verbosity = 1
        # It always listens. Nobody is told this key: requests come through the model process.
        params.hostnames = ["127.0.0.1"]
        params.api_keys = [secrets.token_urlsafe()]
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError as error:
            raise Outage(
                f"llama.cpp cannot load {weights}. Set DEEPTHINK_LOCAL_MODEL to a whole GGUF file."
            ) from error

    def chat(self, request: dict[str, Any], is_awaited: Callable[[], bool]) -> dict[str, Any]:
        """Streamed, so that it can stop after any token written, or any batch read."""
        chunks: list[dict[str, Any]] = []

        def should_stop(chunk: dict[str, Any]) -> bool:
            chunks.append(chunk)
            return not is_awaited()

        self._server.handle_chat_completions(request | _STREAMED, should_stop)
        return _joined(chunks)


def _joined(chunks: list[dict[str, Any]]) -> dict[str, Any]:
    if "usage" not in (last := chunks[-1]):
        return {"error": last.get("error", "The reply was cut off.")}
    choices = [choice for chunk in chunks for choice in chunk["choices"]]
    message = {
        part: "".join(choice["delta"].get(part) or "" for choice in choices)
        for part in ("content", "reasoning_content")
    }
    whole = {"message": message, "finish_reason": choices[-1]["finish_reason"]}
    return {"choices": [whole], "usage": last["usage"]}
