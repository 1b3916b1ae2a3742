"""What the engine needs from the outside.

A `position` names a call's place within its job, such as "draft/2". Together with the call's
input it lets the app store the result and replay it when the job runs again.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from engine.options import Effort
from engine.thinking.values import Memory
from engine.values import Assessment, Claim, Passage, Provenance, Section, StepKind
from engine.works.values import Lookup, Mention


@dataclass(frozen=True)
class Request:
    position: str
    prompt: str
    schema: dict[str, Any]
    max_tokens: int
    instructions: str = ""
    """The prompt's opening, where every call of its kind has the same."""
    effort: Effort = Effort.DEFAULT
    deadline: float = math.inf
    """The `time.monotonic()` after which the reply is no longer waited for."""

    @property
    def prompt_with_schema(self) -> str:
        """The schema seldom changes, so it follows any instructions, where a cache can reach it."""
        schema = f"JSON schema of the reply: {json.dumps(self.schema, ensure_ascii=False)}"
        if not self.instructions:
            return f"{self.prompt}\n\n{schema}"
        return f"{self.instructions}\n{schema}\n{self.prompt.removeprefix(self.instructions)}"


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    waited: float = 0.0
    """Seconds that went on loading the model or in its queue, and say nothing of its pace."""
    reasoning_tokens: int = 0
    """Those of the completion that the provider does not show."""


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
    @property
    def reaches_out(self) -> bool:
        """Whether `gather` can bring in anything."""

    def gather(self, position: str, query: str, language: str, sites: Sequence[str] = ()) -> None:
        """Reads the best pages of the web, or of `sites`, for `search` to find passages in."""

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[Passage]:
        """Best first, from all sources or `within` one. Empty means none; a failure raises."""

    def contents(self, source: int) -> list[Section]:
        """Its sections in order, each before its parts."""

    def section(self, source: int, section: Section) -> list[Passage]:
        """Its passages in order, with those of its parts."""

    def around(self, passage: Passage, characters: int) -> list[Passage]:
        """Those within so many characters of it, in order, its own among them."""

    def among(self, source_types: Sequence[str]) -> "Search":
        """With only the back ends that serve such sources. A library serves every type."""


class Ranker(Protocol):
    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """How far each text bears on the question, from 0 to 1."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Only vectors made under one name can be compared."""

    def is_ready(self) -> bool:
        """False while it is being fetched. Both methods raise `Outage` if it cannot be had."""

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """All zeros for a text in a language that it does not know."""


class Judge(Protocol):
    def judge(self, position: str, cases: Sequence[Case]) -> list[Assessment]: ...


class Entailer(Protocol):
    def entail(self, name: str, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """Scores (premise, hypothesis) pairs with the named entailment model."""


class Registry(Protocol):
    """What is known about the user's sources, and about claims that they have had verified."""

    def provenance(self, source: int) -> Provenance: ...

    def recall(self, statement: str) -> Assessment | None:
        """An earlier confirmation that is still good."""

    def languages(self) -> list[str]:
        """Those of the session's own documents, as far as script tells: "en" or "zh"."""

    def memories(self) -> list[Memory]:
        """From the user's sessions before this one, newest first."""

    def report_copies(self) -> list[int]:
        """The sources that an audit's searches left out as its report, in another wording."""

    def inherited(self) -> list[Claim]:
        """The findings of the session that this one follows up, as far as they are still good."""


class Catalogue(Protocol):
    def look_up(self, mention: Mention) -> Lookup:
        """Never raises for a registry that fails: that is one of the findings."""


class Notebook(Protocol):
    def think(self, kind: StepKind, text: str, confidence: float | None = None) -> int:
        """Records a thinking step, and returns its id."""

    def observe(self, text: str, passages: Sequence[Passage]) -> int:
        """A step that names or quotes passages. Of private documents, only the owner reads it."""

    def after(self, *steps: int | None) -> "Notebook":
        """The same notebook, whose steps depend on these."""

    def on_branch(self, name: str) -> "Notebook":
        """The same notebook, with its steps filed under a branch or an expert."""

    def gap(self, text: str, location: str = "") -> None:
        """Notes what could not be done, for the report. A text that names a source needs its
        `location`, so that a private document's name is kept from other readers."""

    def filtered(self, passage: Passage) -> None:
        """Notes that the provider's filter refused a passage. Later searches leave it out."""

    def park(self, question: str) -> None:
        """Keeps a question that the plan does not cover, for a later session."""

    def about(self, task: int) -> "Notebook":
        """The same notebook, with its entries filed under one task."""
