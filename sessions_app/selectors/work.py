"""One task's work, for a person to follow."""

from dataclasses import dataclass

from engine.rules.deliberation import ranked
from engine.thinking.values import Branch, Debate
from sessions_app.models import Claim, Session, Task
from sessions_app.selectors.findings import claim_rows
from sessions_app.selectors.thinking import debate_of, exploration_of


@dataclass(frozen=True)
class TaskWork:
    task: Task
    claims: list[Claim]
    branches: list[Branch]
    """The best first."""
    debate: Debate | None


def work_on(task: Task) -> TaskWork:
    claims = doubtful_first(list(claim_rows().filter(task=task)))
    values = {claim.pk: claim.value for claim in claims}
    explored = exploration_of(task, values)
    return TaskWork(
        task, claims, ranked(explored.branches) if explored else [], debate_of(task, values)
    )


def doubtful_first(claims: list[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: not claim.is_doubtful)


def task_in_view(session: Session, typed: str) -> Task | None:
    """The one that was asked for or, while work runs, the first that is under way."""
    tasks = session.tasks.select_related("debate")
    if typed.isdecimal() and len(typed) < 19:
        return tasks.filter(pk=int(typed)).first()
    if session.report or session.is_audit:
        return None
    started = tasks.filter(skipped=False).exclude(anchored_question="")
    return started.filter(completed_at=None).first() or started.first()
