"""What the model process and its clients say to each other."""

import time
from dataclasses import dataclass, field
from enum import StrEnum


class ModelKind(StrEnum):
    LLM = "llm"
    JUDGE = "judge"
    EMBEDDER = "embedder"
    RERANKER = "reranker"

    @property
    def is_for_search(self) -> bool:
        return self in (ModelKind.EMBEDDER, ModelKind.RERANKER)


@dataclass(frozen=True)
class Loading:
    message: str = ""
    fraction: float | None = None
    error: str = ""
    ready: bool = False
    since: float = field(default_factory=time.time)
