"""A field of research, as a value. As JSON, it is the file that is exported and imported."""

from string import Formatter
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from engine.errors import BadInput
from engine.options import Count, Options, checked
from engine.plans import Line, Part
from engine.web.bounds import typed_reach
from engine.web.urls import is_under
from engine.web.values import SourceKind

GENERAL = "general"


def _template(text: str) -> str:
    fields = sorted(
        f"{name}{spec}{turn or ''}"
        for _, name, spec, turn in Formatter().parse(text)
        if name is not None
    )
    if fields != ["authority", "question"]:
        raise ValueError(
            "a template holds {authority} and {question} once each, and no other field"
        )
    return text


def _hosts(typed: tuple[str, ...]) -> tuple[str, ...]:
    try:
        return typed_reach(allow=typed).bounds.allowed
    except BadInput as problem:
        raise ValueError(str(problem)) from problem


def _layer(options: dict[str, Any]) -> dict[str, Any]:
    try:
        checked(Options, options, "its settings")
    except BadInput as problem:
        raise ValueError(str(problem)) from problem
    return options


Name = Annotated[Line, Field(min_length=1, max_length=100)]
Lines = Annotated[
    tuple[Annotated[Line, Field(min_length=1, max_length=300)], ...], Field(max_length=200)
]


class Authority(Part):
    name: Name
    topic: Name
    """The sub-topic that it knows."""
    cues: Lines = ()
    """Words that mark a question as on that topic. With none, it suits any."""
    hosts: Annotated[tuple[str, ...], AfterValidator(_hosts)] = ()

    def owns(self, host: str) -> bool:
        return any(is_under(host, own) for own in self.hosts)


class Expert(Part):
    """A viewpoint for a council to simulate. Never a real person."""

    name: Name
    name_zh: Annotated[Line, Field(max_length=100)] = ""
    outlook: Annotated[Line, Field(min_length=1, max_length=300)]
    looks_for: Name
    """Words for its searches."""
    looks_for_zh: Annotated[Line, Field(max_length=100)] = ""

    def called(self, language: str) -> str:
        return (language == "zh" and self.name_zh) or self.name


class Rule(Part):
    """The critic is told its text. Code enforces whichever of the limits are set."""

    text: Annotated[Line, Field(min_length=1, max_length=300)]
    figures_only: bool = False
    max_age_days: Count | None = None
    min_sources: Annotated[int, Field(ge=1, le=4)] = 1
    kinds: tuple[SourceKind, ...] = ()


class Domain(Part):
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,49}$")
    title: Name
    keywords: Lines = ()
    anchor_template: Annotated[Line, AfterValidator(_template)] = (
        "According to {authority}, {question}"
    )
    anchor_template_zh: Annotated[Line, AfterValidator(_template)] = "根据{authority}，{question}"
    anti_patterns: Lines = ()
    """Ways of asking that lead nowhere in this field."""
    source_types: Lines = ()
    """Searched in every stage, beside the stage's own."""
    rival_topics: Lines = ()
    skills: Lines = ()
    options: Annotated[dict[str, Any], AfterValidator(_layer)] = {}
    authorities: tuple[Authority, ...] = Field(default=(), max_length=100)
    experts: tuple[Expert, ...] = Field(min_length=2, max_length=3)
    rules: tuple[Rule, ...] = Field(default=(), max_length=20)
