"""What a session may still spend. A call is made only if its longest reply would fit."""

import math
from dataclasses import dataclass

# Below this, a reply would only be cut off.
SHORTEST_REPLY = 200
# The rest of a time cap is kept for judging the claims that have been drafted by then.
_TIME_FOR_RESEARCH = 0.85
_MILLION = 1_000_000


@dataclass(frozen=True)
class Price:
    """US dollars for a million tokens."""

    read: float
    written: float

    def of(self, read: float, written: float) -> float:
        return (read * self.read + written * self.written) / _MILLION


@dataclass(frozen=True)
class Caps:
    tokens: int | None = None
    dollars: float | None = None
    minutes: float | None = None

    def __bool__(self) -> bool:
        return (self.tokens, self.dollars, self.minutes) != (None, None, None)


@dataclass(frozen=True)
class Spending:
    tokens: int = 0
    dollars: float = 0.0

    def __add__(self, more: "Spending") -> "Spending":
        return Spending(self.tokens + more.tokens, self.dollars + more.dollars)


@dataclass(frozen=True)
class Room:
    reply_tokens: float
    cap: str
    """The tightest: "tokens", "dollars" or "minutes"."""


def spending(read: int, written: int, price: Price | None) -> Spending:
    return Spending(read + written, price.of(read, written) if price else 0.0)


def room(
    caps: Caps, committed: Spending, seconds: float, price: Price | None, judging: bool
) -> Room:
    """For the reply to a call whose prompt is counted in `committed`."""
    left = {"tokens": math.inf if caps.tokens is None else caps.tokens - committed.tokens}
    if caps.dollars is not None and price:
        dollars = caps.dollars - committed.dollars
        each = price.of(0, 1)
        left["dollars"] = dollars / each if each else math.copysign(math.inf, dollars)
    if caps.minutes is not None:
        allowed = caps.minutes * 60 * (1 if judging else _TIME_FOR_RESEARCH)
        left["minutes"] = math.inf if seconds < allowed else 0
    tightest = min(left, key=left.__getitem__)
    return Room(left[tightest], tightest)
