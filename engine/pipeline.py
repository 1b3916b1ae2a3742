"""Given what is done, what happens next. The whole story of a session is in this file.

    index -> plan* -> the threads, side by side -> report -> [rework, one after another]

    a thread:  anchor its tasks -> generate, round after round -> its tasks, side by side
    a task:    [branch] -> critique, cycle after cycle -> [council]* -> revise
               -> verify, round after round* -> synthesize

A star is a checkpoint. A task that waits at one holds no worker and blocks no other task.
`rules/convergence.py` decides how many rounds there are, `rules/stopping.py` how many cycles, and
`rules/deliberation.py` which tasks take a step in brackets. A council that is called for later
meets before the task goes on. Rework is an edit or a question that a person brings to the report.
An audit of a report from elsewhere is shorter, and waits for nobody:

    gather -> audit each part, side by side -> report
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Work(StrEnum):
    INDEX = "index"
    PLAN = "plan"
    ANCHOR = "anchor"
    GENERATE = "generate"
    BRANCH = "branch"
    CRITIQUE = "critique"
    COUNCIL = "council"
    REVISE = "revise"
    VERIFY = "verify"
    SYNTHESIZE = "synthesize"
    REPORT = "report"
    REWORK = "rework"
    SALVAGE = "salvage"
    GATHER = "gather"
    AUDIT = "audit"


class Gate(StrEnum):
    PLAN = "plan"
    CRITIQUE = "critique"
    VERIFICATION = "verification"


@dataclass(frozen=True)
class Run:
    """A job for a worker."""

    work: Work
    task: int | None = None
    turn: int = 0
    thread: int | None = None


@dataclass(frozen=True)
class Wait:
    """A checkpoint for a person."""

    gate: Gate
    task: int | None = None
    turn: int = 0


Move = Run | Wait


@dataclass(frozen=True)
class Strand:
    """A thread, as far as the order of work goes."""

    id: int
    tasks: tuple[int, ...]
    """Without those that have failed or been skipped: the report names them, and goes on."""
    rounds: int = 1
    """Of searching, called for so far."""
    verify_rounds: Mapping[int, int] = field(default_factory=dict)
    """By task. There is always one."""
    cycles: Mapping[int, int] = field(default_factory=dict)
    """By task, called for so far."""
    branching: Collection[int] = ()
    councils: Collection[int] = ()


@dataclass(frozen=True)
class State:
    done: frozenset[Move] = frozenset()
    threads: tuple[Strand, ...] = ()
    """By priority."""
    plans_sent_back: int = 0
    reopened: int = 0
    """How often it has gone on after a report."""
    requests: int = 0
    """How much rework people have asked for."""
    at_cap: bool = False
    is_audit: bool = False


def next_moves(state: State) -> list[Move]:
    """Every move that can be under way now. Empty once the report is written."""
    report = Run(Work.REPORT, turn=state.reopened)
    if state.at_cap:
        salvage = Run(Work.SALVAGE, turn=state.reopened)
        return [] if report in state.done else _first_undone([salvage], state)
    if opening := _first_undone(_opening(state), state):
        return opening
    research = [move for thread in state.threads for move in _research(thread, state)]
    rework = (Run(Work.REWORK, turn=turn) for turn in range(1, state.requests + 1))
    return research or _first_undone([report, *rework], state)


def _opening(state: State) -> list[Move]:
    if state.is_audit:
        return [Run(Work.GATHER)]
    turn = state.plans_sent_back
    return [Run(Work.INDEX), Run(Work.PLAN, turn=turn), Wait(Gate.PLAN, turn=turn)]


def _research(thread: Strand, state: State) -> list[Move]:
    opening = Work.AUDIT if state.is_audit else Work.ANCHOR
    first: list[Move] = [Run(opening, task) for task in thread.tasks]
    if (
        (undone := [move for move in first if move not in state.done])
        or state.is_audit
        or not first
    ):
        return undone
    rounds: list[Move] = [Run(Work.GENERATE, None, n, thread.id) for n in range(thread.rounds)]
    return _first_undone(rounds, state) or [
        move for task in thread.tasks for move in _first_undone(_steps(task, thread), state)
    ]


def _steps(task: int, thread: Strand) -> list[Move]:
    return [
        *[Run(Work.BRANCH, task)] * (task in thread.branching),
        *(Run(Work.CRITIQUE, task, turn) for turn in range(thread.cycles.get(task, 1))),
        *[Run(Work.COUNCIL, task)] * (task in thread.councils),
        Wait(Gate.CRITIQUE, task),
        Run(Work.REVISE, task),
        *(Run(Work.VERIFY, task, turn) for turn in range(thread.verify_rounds.get(task, 1))),
        Wait(Gate.VERIFICATION, task),
        Run(Work.SYNTHESIZE, task),
    ]


def _first_undone(moves: list[Move], state: State) -> list[Move]:
    return [move for move in moves if move not in state.done][:1]
