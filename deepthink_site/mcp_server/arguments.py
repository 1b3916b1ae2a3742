"""What each tool takes. The agent reads these docstrings, and nothing else, to learn the tools."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from engine.rules.caps import Caps
from engine.values import Depth
from sessions_app.checks import Row

# Clients commonly give up on a call after a minute.
_LONGEST_WAIT = 50
_MOST_ROWS = 50


class Arguments(BaseModel):
    # Forbidden, or a misspelt `docs` would send a private question to the web.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class _Run(Arguments):
    auto: bool = False
    """Pass every checkpoint without asking."""
    max_tokens: int | None = None
    max_dollars: float | None = None
    max_minutes: float | None = None

    @property
    def caps(self) -> Caps:
        return Caps(self.max_tokens, self.max_dollars, self.max_minutes)


class Start(_Run):
    """Begin researching a question. Returns the session's id at once; follow it with `status`.

    A session takes minutes and spends the user's model tokens. Unless `auto` is set, it waits at
    checkpoints: on its plan, then on each task's critique and verification.
    """

    goal: str
    """The question, with the user's circumstances and the kind of deliverable wanted."""
    docs: list[Annotated[str, Field(pattern=r"^[^\x00]*$")]] = []
    """Absolute paths of folders or files to read."""
    web: bool | None = None
    """Search the web. By default only without `docs`, since queries would reveal their content."""
    urls: list[str] = []
    """Pages to read."""
    allow: list[str] = []
    """Read only these sites, such as .gov"""
    block: list[str] = []
    since: str = ""
    """Only pages from 2025, 2025-03 or a day on."""
    until: str = ""
    depth: Depth | None = None
    domain: str = ""
    """The field of research, such as tech-eval or investment. Detected by default."""
    language: str = ""
    """The report's language, such as zh."""
    council: bool = False
    """Have simulated experts debate every task."""


class Status(Arguments):
    """Wait for a session's next checkpoint or its end, and say where it stands and what to do next.

    One waiting checkpoint is given in full. Without `id`, lists the latest sessions.
    """

    id: str | None = None
    wait: float = Field(default=30, ge=0, le=_LONGEST_WAIT)
    """At most this many seconds."""
    checkpoint: int | None = None
    """The one to give in full. By default the first that waits."""


class Decide(Arguments):
    """Decide a waiting checkpoint, in the user's name. Returns the session as `status` does."""

    id: str
    checkpoint: int
    accept: bool = False
    """Any checkpoint: go on as things stand."""
    revise: str | None = None
    """Plan: plan again, with this feedback."""
    answers: dict[int, str] = {}
    """Plan: answers to its questions, by number. Alone, they have it planned again."""
    tasks: tuple[str, ...] | None = None
    """Plan: approve it with these questions as its tasks."""
    challenges: tuple[str, ...] = ()
    """Critique: up to five objections to look into."""
    council: bool = False
    """Critique: have simulated experts debate the task."""
    reject: list[int] = []
    """Verification: ids of claims to keep out of the prose."""
    vouch: list[int] = []
    """Verification: ids of claims that the user accepts on their own word. Verdicts stay."""
    edits: dict[int, str] = {}
    """Verification: new wording by claim id, to be judged again."""


class Resume(_Run):
    """Go on with a paused or failed session from its last saved step.

    On a running or waiting one, it sets `auto` and the caps.
    """

    id: str


class Report(Arguments):
    """Read a session's report, as Markdown. Keep its citations and its doubts when passing it on.

    A long one comes in parts: ask again with `offset` set to the `next_offset` returned.
    """

    id: str
    version: int | None = None
    """By default the latest."""
    offset: int = Field(default=0, ge=0)


class Check(Arguments):
    """Judge claims against the evidence given with each, with no session and no searching.

    A verdict is confirmed, disputed, unverified (the evidence does not say) or unchecked (the
    judge could not be asked). `confidence` is the probability that the evidence supports it.
    """

    rows: list[Row] = Field(min_length=1, max_length=_MOST_ROWS)
