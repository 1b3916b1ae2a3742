"""The order of the evidence levels, and where a task stands among them."""

from dataclasses import dataclass

from engine.values import Level

RANKS = [Level.SPECULATIVE, Level.CONFLICTED, Level.SUPPORTED, Level.CORROBORATED, Level.VERIFIED]


@dataclass(frozen=True)
class Standing:
    """How far a task has come."""

    target: Level
    level: Level
    gaps: tuple[str, ...] = ()

    def reaches(self, wanted: Level) -> bool:
        return not self.gaps and at_least(self.level, wanted)


def at_least(reached: Level, wanted: Level) -> bool:
    return RANKS.index(reached) >= RANKS.index(wanted)
