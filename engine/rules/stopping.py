"""When a task has thought enough, and which of its drafts is kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile

from engine.appetite import Appetite
from engine.options import Limits
from engine.values import Depth

SEARCHES = {Depth.QUICK: 1, Depth.BALANCED: 3, Depth.COMPREHENSIVE: 6}
"""A task's allowance, for its critique and again for its council."""


class Reason(StrEnum):
    CONFIDENCE_MET = "confidence_met"
    QUALITY_MET = "quality_met"
    MAX_TOKENS = "max_tokens"
    TIMEOUT = "timeout"
    STALLED = "stalled"
    DIMINISHING_RETURNS = "diminishing_returns"
    MAX_ITERATIONS = "max_iterations"
    THINKING_OFF = "thinking_off"


@dataclass(frozen=True)
class Cycle:
    before: float
    """The task's confidence."""
    after: float
    quality: float = 0.0
    added: int = 0
    """Supported claims."""
    closed: int = 0
    """Issues."""
    tokens: int = 0
    """Written, and shown."""
    reasoning_tokens: int = 0
    seconds: float = 0.0
    """Inside the model."""

    @property
    def gain(self) -> float:
        return round(self.after - self.before, 6)


@dataclass(frozen=True)
class Reckoning:
    reason: Reason | None
    """None means that there is another cycle."""
    cycles: int
    confidence: float
    quality: float
    stalls: int
    tokens: int
    reasoning_tokens: int
    seconds: float


def limits_for(limits: Limits, depth: Depth, appetite: Appetite) -> Limits:
    most = 1 if depth is Depth.QUICK else min(limits.max_cycles, appetite.most_cycles)
    return limits.but(max_cycles=most, max_seconds=limits.max_seconds * appetite.slowness)


def reckon(cycles: Sequence[Cycle], limits: Limits) -> Reckoning:
    """After each cycle. Where several reasons hold, it gives the first of `Reason`."""
    last = cycles[-1]
    stalls = len(list(takewhile(lambda cycle: cycle.gain < limits.min_gain, reversed(cycles))))
    tokens = sum(cycle.tokens for cycle in cycles)
    hidden = sum(cycle.reasoning_tokens for cycle in cycles)
    seconds = sum(cycle.seconds for cycle in cycles)
    is_good = last.after >= limits.min_confidence and round(last.quality, 6) >= limits.min_quality
    holds = {
        Reason.CONFIDENCE_MET: last.after >= limits.sure_confidence,
        Reason.QUALITY_MET: is_good,
        Reason.MAX_TOKENS: tokens >= limits.max_tokens or hidden >= limits.max_reasoning_tokens,
        Reason.TIMEOUT: seconds >= limits.max_seconds,
        Reason.STALLED: stalls >= limits.max_stalls,
        Reason.DIMINISHING_RETURNS: not last.added and not last.closed,
        Reason.MAX_ITERATIONS: len(cycles) >= limits.max_cycles,
    }
    reason = next((reason for reason in holds if holds[reason]), None)
    return Reckoning(reason, len(cycles), last.after, last.quality, stalls, tokens, hidden, seconds)


def cycles_to_keep(cycles: Sequence[Cycle], limits: Limits) -> int:
    """Up to the best draft. A later one says more, so it loses only by being clearly less sure."""
    drafts = [cycles[0].before, *(cycle.after for cycle in cycles)]
    losses = [round(max(drafts) - confidence, 6) for confidence in drafts]
    return max(n for n, loss in enumerate(losses) if not loss or loss < limits.min_gain)
