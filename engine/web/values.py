"""Searches, their results and the pages behind them, as values."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from pydantic import ConfigDict

from engine.sources.document import Document
from engine.web.bounds import Bounds


class SourceKind(StrEnum):
    PRIMARY = "primary"
    OFFICIAL = "official"
    SCHOLARLY = "scholarly"
    NEWS = "news"
    COMMUNITY = "community"


class Form(StrEnum):
    """What a stored text is of its page."""

    WHOLE = "whole"
    ABSTRACT = "abstract"
    SERVICE_COPY = "service_copy"
    """The full text as a search service gave it."""


@dataclass(frozen=True)
class Query:
    text: str
    language: str = "en"
    bounds: Bounds = field(default_factory=Bounds)
    hint: str = ""
    """A type of source, which steers a general search."""
    page: int = 0


@dataclass(frozen=True)
class Result:
    url: str
    title: str = ""
    snippet: str = ""
    """Only ever ranks the result. It may be a machine's summary, so it is never stored."""
    published: str | None = None
    """As in `engine.dates`."""
    author: str = ""
    doi: str = ""
    retracted: bool = False
    is_paper: bool = False
    """Then the details are the paper's own record, which is better than what a PDF says."""
    pdf: str = ""
    abstract: str = ""
    full_text: str = ""
    is_post: bool = False
    """Then `full_text` comes from the site's own API, and there is no better page to read."""


@dataclass(frozen=True)
class Batch:
    """One page of a service's results."""

    results: tuple[Result, ...]
    has_more: bool = False


@dataclass(frozen=True)
class Page:
    hops: tuple[str, ...]
    """Every address on the way to it, and its own last."""
    document: Document
    read_at: datetime
    form: Form = Form.WHOLE
    content_type: str = ""
    body: bytes = field(default=b"", repr=False)
    """The file as it was fetched. Empty where a search service gave the text."""

    __pydantic_config__ = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    @property
    def url(self) -> str:
        return self.hops[-1]


@dataclass(frozen=True)
class Pace:
    """At most `calls` in any span of `seconds`, and `at_once` at a time."""

    calls: int = 1
    seconds: float = 0.0
    at_once: int = 4
