"""The embedded LLM, served by llama.cpp inside this process."""

import secrets
from pathlib import Path
from typing import Any

import xllamacpp

from engine.errors import Outage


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
        params.n_ubatch = 256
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

    def chat(self, request: dict[str, Any]) -> dict[str, Any]:
        return dict(self._server.handle_chat_completions(request))
