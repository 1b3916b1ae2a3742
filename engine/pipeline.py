"""Given what is done, what happens next. The whole story of a session is in this file.

    index -> plan* -> the tasks, side by side -> report
                      each: anchor -> generate -> critique* -> revise -> verify* -> synthesize

A star is a checkpoint. A task that waits at one holds no worker and blocks no other task.
An audit of a report that was written elsewhere is shorter, and waits for nobody:

    gather -> audit each part, side by side -> report
"""

from dataclasses import dataclass
from enum import StrEnum


class Work(StrEnum):
    INDEX = "index"
    PLAN = "plan"
    ANCHOR = "anchor"
    GENERATE = "generate"
    CRITIQUE = "critique"
    REVISE = "revise"
    VERIFY = "verify"
    SYNTHESIZE = "synthesize"
    REPORT = "report"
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


@dataclass(frozen=True)
class Wait:
    """A checkpoint for a person."""

    gate: Gate
    task: int | None = None
    turn: int = 0


Move = Run | Wait


@dataclass(frozen=True)
class State:
    done: frozenset[Move] = frozenset()
    tasks: tuple[int, ...] = ()
    failed_tasks: frozenset[int] = frozenset()
    plans_sent_back: int = 0
    is_audit: bool = False


def next_moves(state: State) -> list[Move]:
    """Every move that can be under way now. Empty once the report is written."""
    if opening := _first_undone(_opening(state), state):
        return opening
    # A failed task does not sink the others: the report names it as a gap.
    alive = (task for task in state.tasks if task not in state.failed_tasks)
    research = [move for task in alive for move in _first_undone(_steps(task, state), state)]
    return research or _first_undone([Run(Work.REPORT)], state)


def _opening(state: State) -> list[Move]:
    if state.is_audit:
        return [Run(Work.GATHER)]
    turn = state.plans_sent_back
    return [Run(Work.INDEX), Run(Work.PLAN, turn=turn), Wait(Gate.PLAN, turn=turn)]


def _steps(task: int, state: State) -> list[Move]:
    if state.is_audit:
        return [Run(Work.AUDIT, task)]
    return [
        Run(Work.ANCHOR, task),
        Run(Work.GENERATE, task),
        Run(Work.CRITIQUE, task),
        Wait(Gate.CRITIQUE, task),
        Run(Work.REVISE, task),
        Run(Work.VERIFY, task),
        Wait(Gate.VERIFICATION, task),
        Run(Work.SYNTHESIZE, task),
    ]


def _first_undone(moves: list[Move], state: State) -> list[Move]:
    return [move for move in moves if move not in state.done][:1]
