"""What the engine needs from the outside.

A `position` names a call's place within its job, such as "draft/2". Together with the call's
input it lets the app store the result and replay it when the job runs again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from engine.values import Judgement, Passage, StepKind


@dataclass(frozen=True)
class Request:
    position: str
    prompt: str
    schema: dict[str, Any]
    max_tokens: int


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass(frozen=True)
class Case:
    statement: str
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Entailment:
    entails: float
    contradicts: float


class LLM(Protocol):
    def complete(self, request: Request) -> Reply: ...


class Search(Protocol):
    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[Passage]:
        """Best first, from all sources or `within` one. Empty means none; a failure raises."""


class Ranker(Protocol):
    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """How far each text bears on the question, from 0 to 1."""


class Judge(Protocol):
    def judge(self, position: str, cases: Sequence[Case]) -> list[Judgement]: ...


class Entailer(Protocol):
    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """Scores (premise, hypothesis) pairs."""


class Notebook(Protocol):
    def think(self, kind: StepKind, text: str) -> None:
        """Shows the user a thinking step."""

    def gap(self, text: str) -> None:
        """Notes something that could not be done, for the report to list."""
