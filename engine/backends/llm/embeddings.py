"""A model server's embeddings, by OpenAI's API."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from engine.backends.llm.failures import Refusal
from engine.backends.llm.server import Server
from engine.errors import Outage

_SECONDS = 60
_SECONDS_FOR_A_QUERY = 10
_TEXTS_AT_ONCE = 10  # the most that Qwen's API takes
_MAX_CHARACTERS = 1500  # many embedding models refuse more than 512 tokens


class _Embedding(BaseModel):
    index: int = 0  # Gemini leaves out a zero
    embedding: list[FiniteFloat] = Field(min_length=1)


class _Reply(BaseModel):
    data: list[_Embedding]


@dataclass(frozen=True)
class ServerEmbedder:
    server: Server | None
    """None until an admin has chosen one."""
    llm: str

    @property
    def name(self) -> str:
        return f"{self.llm} at {self.server}"

    def is_ready(self) -> bool:
        return True

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        seconds = _SECONDS_FOR_A_QUERY if len(texts) == 1 else _SECONDS
        return [
            vector
            for start in range(0, len(texts), _TEXTS_AT_ONCE)
            for vector in self._ask(texts[start : start + _TEXTS_AT_ONCE], seconds)
        ]

    def _ask(self, texts: Sequence[str], seconds: float) -> list[list[float]]:
        if self.server is None:
            raise Outage(
                "DEEPTHINK_EMBEDDER names a server's model, but no model server is chosen."
            )
        body = {"model": self.llm, "input": [text[:_MAX_CHARACTERS] for text in texts]}
        response = self.server.send("/embeddings", seconds, dict(body))
        failed = f"The model server at {self.server} gave no embeddings from {self.llm}"
        if not response.is_success:
            refusal = Refusal(response.status_code, self.server.without_key(response.text))
            raise Outage(f"{failed} ({refusal.detail}).")
        try:
            rows = sorted(
                _Reply.model_validate_json(response.content).data, key=attrgetter("index")
            )
        except ValidationError as error:
            raise Outage(f"{failed} (its reply holds none).") from error
        if len(rows) != len(texts) or len({len(row.embedding) for row in rows}) > 1:
            raise Outage(f"{failed} (its reply does not fit the request).")
        return [row.embedding for row in rows]
