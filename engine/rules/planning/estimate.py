"""What a plan is likely to cost. docs/benchmarks.md compares it with real sessions."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.language import estimate_tokens
from engine.plans import Plan, ThreadPlan
from engine.ports import Reply
from engine.rules.caps import Price
from engine.values import Stage

# Reading a token takes about this share of the time of writing one.
_READING = 0.1
# The local judge, on two cores, with a claim's cross-check and its sentences in the report.
_SECONDS_PER_CLAIM = 4.0
# A later round finds fewer passages that are unread and worth reading than the first.
_LATER_ROUND = 0.3
_CALLS_IN_FLIGHT = 6


@dataclass(frozen=True)
class Estimate:
    calls: int
    prompt_tokens: int
    completion_tokens: int
    minutes: float
    dollars: float | None

    @property
    def tokens(self) -> int:
        return round(self.prompt_tokens + self.completion_tokens, -2)

    @property
    def whole_minutes(self) -> int:
        return max(1, round(self.minutes))

    @property
    def rounded_dollars(self) -> float:
        return max(round(self.dollars or 0, 2), 0.01)

    def __str__(self) -> str:
        minutes = "under a minute" if self.minutes < 1 else f"{self.whole_minutes} min"
        money = "" if self.dollars is None else f", ${self.rounded_dollars:.2f}"
        return f"About {self.calls} calls, {self.tokens:,} tokens, {minutes}{money}"


@dataclass(frozen=True)
class Equipment:
    discerning: bool
    judge: str
    one_at_a_time: bool
    """As a model on the user's own machine answers."""


@dataclass(frozen=True)
class _Work:
    calls: float = 0
    read: float = 0
    written: float = 0

    def __add__(self, more: "_Work") -> "_Work":
        return _Work(self.calls + more.calls, self.read + more.read, self.written + more.written)

    def __mul__(self, times: float) -> "_Work":
        return _Work(self.calls * times, self.read * times, self.written * times)

    @property
    def effort(self) -> float:
        return self.written + _READING * self.read


@dataclass(frozen=True)
class _Rates:
    claims: float
    """From a task's first round."""
    claim: _Work
    """Drafting one, and writing it up."""
    task: _Work
    round: _Work
    session: _Work
    branches: _Work
    """All those of one task."""
    council: _Work


# By whether the LLM is discerning.
_RATES = {
    False: _Rates(
        claims=5,
        claim=_Work(1.9, 300, 100),
        task=_Work(2, 480, 110),
        round=_Work(),
        session=_Work(1, 280, 130),
        branches=_Work(25, 3500, 800),
        council=_Work(7, 1750, 450),
    ),
    True: _Rates(
        claims=12,
        claim=_Work(0.5, 420, 70),
        task=_Work(5, 2800, 450),
        round=_Work(1, 550, 50),
        session=_Work(8, 4500, 450),
        branches=_Work(16, 12_000, 1500),
        council=_Work(10, 9000, 1200),
    ),
}
_JUDGING = _Work(1, 450, 25) * 2.5  # its own passage, other sources, and its sentence


def estimate(
    plan: Plan,
    equipment: Equipment,
    price: Price | None,
    samples: Sequence[tuple[Reply, float]],
    branching: int,
    councils: int,
) -> Estimate:
    """`samples` are the planning calls with their seconds, which show this model's pace.

    `branching` and `councils` count the tasks that are sure to have them.
    """
    rates, tasks = _RATES[equipment.discerning], len(plan.tasks)
    later = sum(len(thread.tasks) * (_likely_rounds(thread) - 1) for thread in plan.threads)
    claims = rates.claims * (tasks + _LATER_ROUND * later)
    work = rates.session + rates.task * tasks + rates.round * (tasks + later) + rates.claim * claims
    work += rates.branches * branching + rates.council * councils
    if equipment.judge != "nli":
        work += _JUDGING * claims
    work = _Work(work.calls, work.read, work.written * _hidden_reasoning(samples))
    spent = sum((_Work(1, r.prompt_tokens, r.completion_tokens) for r, _ in samples), _Work())
    pace = sum(seconds for _, seconds in samples) / max(1.0, spent.effort)
    seconds = (
        pace * work.effort / (1 if equipment.one_at_a_time else min(_CALLS_IN_FLIGHT, 2 * tasks))
    )
    seconds += _SECONDS_PER_CLAIM * claims * (equipment.judge != "llm")
    work += spent
    return Estimate(
        calls=round(work.calls),
        prompt_tokens=round(work.read),
        completion_tokens=round(work.written),
        minutes=round(seconds / 60, 1),
        dollars=round(price.of(work.read, work.written), 4) if price else None,
    )


def _likely_rounds(thread: ThreadPlan) -> float:
    """Each searching stage once, and half of the rest: a budget is a ceiling."""
    certain = len(set(thread.budget) - {Stage.VERIFY})
    return certain + (thread.rounds - len(thread.budget)) / 2


def _hidden_reasoning(samples: Sequence[tuple[Reply, float]]) -> float:
    """How many tokens this model bills for each that it shows."""
    shown = sum(estimate_tokens(reply.text) for reply, _ in samples)
    return max(1.0, sum(reply.completion_tokens for reply, _ in samples) / max(1, shown))
