"""How a worker uses the models in the model process. Nothing here imports torch."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import httpx

from engine.backends.llm.openai_compatible import OpenAICompatible
from engine.backends.llm.patience import patiently
from engine.backends.llm.server import Server
from engine.backends.local.values import Loading, ModelKind
from engine.errors import Hiccup, Outage
from engine.ports import Entailment, Reply, Request

# From when the loading began, so that on a slow line only the first searches wait at all.
_SECONDS_TO_LOAD_FOR_SEARCH = 10


@dataclass(frozen=True)
class ModelProcess:
    url: str
    key: str
    on_progress: Callable[[str, float | None], None]

    def is_ready(self, name: str, kind: ModelKind) -> bool:
        """Has it loaded, if it is not. A failure to load raises."""
        return self._prepare(name, kind).ready

    def wait_for(self, name: str, kind: ModelKind) -> None:
        while not (state := self._prepare(name, kind)).ready:
            if kind.is_for_search and time.time() - state.since > _SECONDS_TO_LOAD_FOR_SEARCH:
                raise Outage(f"The download of {name} had not finished.")
            time.sleep(0.05)

    def _prepare(self, name: str, kind: ModelKind) -> Loading:
        state = Loading(**self._post("prepare", model=name, kind=kind))
        if state.error:
            raise Outage(state.error)
        if state.message:
            self.on_progress(state.message, state.fraction)
        return state

    def run(
        self, name: str, kind: ModelKind, inputs: Sequence[object], is_urgent: bool = False
    ) -> list[Any]:
        """An embedder's vector for each text, or another model's logits for each pair."""
        path = "embed" if kind is ModelKind.EMBEDDER else "classify"

        def attempt() -> Any:
            self.wait_for(name, kind)
            return self._post(path, model=name, kind=kind, inputs=inputs, is_urgent=is_urgent)

        # A supervisor restarts the process if it dies.
        return list(attempt() if is_urgent else patiently(attempt)) if inputs else []

    def busy_seconds(self) -> float:
        return float(self._post("busy"))

    def _post(self, path: str, **request: object) -> Any:
        # No timeout: requests queue there behind other work, which is no fault.
        # No `verify`: this is plain HTTP on loopback, and loading certificates is slow.
        try:
            with httpx.Client(timeout=None, trust_env=False, verify=False) as plain_http:
                headers = {"Authorization": f"Bearer {self.key}"}
                response = plain_http.post(f"{self.url}/{path}", json=request, headers=headers)
                return response.raise_for_status().json()
        except httpx.HTTPError as error:
            raise Hiccup(
                "The model process stopped, most often for lack of memory. Free some and resume."
            ) from error


class EmbeddedLLM:
    def __init__(self, process: ModelProcess, name: str) -> None:
        self._process = process
        self._name = name
        server = Server(f"{process.url}/v1", process.key)
        self._client = OpenAICompatible(server, name, enforces_schema=True)

    def complete(self, request: Request) -> Reply:
        started = time.monotonic()
        self._process.wait_for(self._name, ModelKind.LLM)
        waited = time.monotonic() - started
        reply = self._client.complete(request)
        return replace(reply, waited=waited + reply.waited)


@dataclass(frozen=True)
class LocalEntailer:
    process: ModelProcess

    def entail(self, name: str, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        logits = self.process.run(name, ModelKind.JUDGE, pairs)
        odds = [{k: math.exp(v) for k, v in row.items()} for row in logits]
        return [
            Entailment(
                row["entailment"] / sum(row.values()), row["contradiction"] / sum(row.values())
            )
            for row in odds
        ]


@dataclass(frozen=True)
class LocalEmbedder:
    process: ModelProcess
    name: str

    def is_ready(self) -> bool:
        return self.process.is_ready(self.name, ModelKind.EMBEDDER)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        return self.process.run(self.name, ModelKind.EMBEDDER, texts, is_urgent=len(texts) == 1)


@dataclass(frozen=True)
class LocalRanker:
    process: ModelProcess
    name: str
    is_urgent: bool = False

    def is_ready(self) -> bool:
        return self.process.is_ready(self.name, ModelKind.RERANKER)

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        pairs = [(question, text) for text in texts]
        rows = self.process.run(self.name, ModelKind.RERANKER, pairs, self.is_urgent)
        return [1 / (1 + math.exp(-row["relevance"])) for row in rows]
