"""When a thread has learnt enough, and what it does next if it has not."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from engine.plans import Brief
from engine.rules.levels import RANKS, Standing, at_least
from engine.rules.planning.briefing import named_in, to_be_named
from engine.rules.verdicts import level
from engine.text.terms import coverage
from engine.values import Claim, Draft, Level, Stage, Stop, Strategy

CHANGE_AFTER, ADVISE_AFTER, STOP_AFTER = 2, 3, 4
"""Rounds in a row with nothing new."""


@dataclass(frozen=True)
class Spent:
    stage: Stage
    found: int
    """Claims that it confirmed, or raised to a higher level."""


@dataclass(frozen=True)
class Progress:
    """Of a thread or, over the verify rounds, of one of its tasks."""

    budget: Mapping[Stage, int]
    rounds: tuple[Spent, ...]
    tasks: tuple[Standing, ...]

    @property
    def spent(self) -> Counter[Stage]:
        return Counter(one.stage for one in self.rounds)

    @property
    def barren(self) -> int:
        return sum(1 for _ in takewhile(lambda one: not one.found, reversed(self.rounds)))

    @property
    def advises_stopping(self) -> bool:
        return self.barren >= ADVISE_AFTER

    @property
    def strategy(self) -> Strategy:
        return Strategy.REWORD if self.barren >= CHANGE_AFTER else Strategy.FOLLOW_GAPS


def answering(claims: Iterable[Claim]) -> list[Claim]:
    """The confirmed ones, and those that only an undecided conflict keeps from being so."""
    return [
        claim
        for claim in claims
        if claim.relevant and not claim.rejected and (claim.confirmed or _is_undecided(claim))
    ]


def _is_undecided(claim: Claim) -> bool:
    standing = [conflict for conflict in claim.assessment.conflicts if conflict.stands]
    return bool(standing) and not any(conflict.prevails for conflict in standing)


def task_level(claims: Iterable[Claim]) -> Level:
    levels = (level(claim.assessment) for claim in answering(claims))
    return min(levels, key=RANKS.index, default=Level.SPECULATIVE)


@dataclass(frozen=True)
class Change:
    """What a job has made of a task's draft."""

    before: Draft
    after: Draft

    @property
    def reassessed(self) -> list[Claim]:
        """Only these are saved: a person may have decided a conflict of another meanwhile."""
        return [c for c in self.after.claims if c.id is not None and c not in self.before.claims]

    @property
    def news(self) -> int:
        had = {claim.text: level(claim.assessment) for claim in answering(self.before.claims)}
        return sum(
            claim.text not in had or not at_least(had[claim.text], level(claim.assessment))
            for claim in answering(self.after.claims)
        )


def unanswered(names: Sequence[str], claims: Iterable[Claim]) -> list[str]:
    """Those of a question's subjects that its claims say nothing about."""
    said = [
        " ".join([claim.text, *(quote.in_context for quote in claim.support)])
        for claim in answering(claims)
    ]
    if said and len(names) == 1:
        return []  # there is nothing else that they could be about
    return [name for name in names if not any(coverage(name, text) >= 0.5 for text in said)]


def unanswered_subjects(brief: Brief, claims: Mapping[str, Sequence[Claim]]) -> tuple[str, ...]:
    """A session records these as gaps. `claims` are by topic."""
    everything = [claim for own in claims.values() for claim in own]
    if not answering(everything):
        return brief.names
    asked_alone = {named_in(topic, brief.names) for topic in claims if answering(claims[topic])}
    silent = set(unanswered(brief.names, everything)) & set(to_be_named(brief))
    return tuple(name for name in brief.names if name in silent and (name,) not in asked_alone)


def next_search(progress: Progress) -> Stage | None:
    """The stages take turns, so that each has run before any runs again. None ends the search."""
    spent = progress.spent
    searching = [stage for stage in Stage if stage in progress.budget and stage is not Stage.VERIFY]
    left = [stage for stage in searching if spent[stage] < progress.budget[stage]]
    if _early_stop(progress, searching):
        return None
    return min(left, key=lambda stage: spent[stage], default=None)


def verifies_again(progress: Progress) -> bool:
    """The first verify round needs no asking: however a thread stops, its claims are verified."""
    has_room = progress.spent[Stage.VERIFY] < progress.budget.get(Stage.VERIFY, 0)
    return has_room and not _early_stop(progress, progress.budget)


def stop_reason(progress: Progress) -> Stop:
    """For a thread that has no round left to run."""
    return _early_stop(progress, progress.budget) or Stop.BUDGET


def meets_target(task: Standing, progress: Progress) -> bool:
    return task.reaches(task.target) and set(progress.budget) <= set(progress.spent)


def _early_stop(progress: Progress, stages: Iterable[Stage]) -> Stop | None:
    if set(stages) <= set(progress.spent):
        if all(task.reaches(task.target) for task in progress.tasks):
            return Stop.TARGETS_MET
        # Each subject is in a task, and one that no claim speaks of is a gap there.
        if all(
            task.reaches(task.target) or task.reaches(Level.CORROBORATED) for task in progress.tasks
        ):
            return Stop.SUBJECTS_ANSWERED
    return Stop.PLATEAU if progress.barren >= STOP_AFTER else None
