"""Stored deliberation, as the engine's values."""

from collections.abc import Mapping

from django.db.models import Count

from engine import values
from engine.thinking.values import REMEMBERED, Debate, Exploration, Mind, Remark, Thought, Weakness
from engine.values import StepKind
from sessions_app.models import CouncilDebate, Job, Session, Task


def cycles_called_for(session: Session) -> dict[int, int]:
    """By task. Once it has stopped, all of them have run, so none need be listed."""
    if not session.options.thinking.enabled:
        return dict.fromkeys(session.tasks.values_list("pk", flat=True), 0)
    tasks = session.tasks.annotate(run=Count("cycles")).values_list("pk", "run", "stop_reason")
    return {pk: 0 if stop_reason else run + 1 for pk, run, stop_reason in tasks}


def weaknesses_of(task: Task, **only: bool) -> tuple[Weakness, ...]:
    rows = task.weaknesses.filter(**only)
    return tuple(Weakness(w.text, w.query, bool(w.raised_by_id), Remark(w.remark)) for w in rows)


def mind_of(task: Task, job: Job) -> Mind:
    """As it was before the job, so that a rerun asks the same."""
    steps = task.steps.exclude(cycle=None).exclude(job=job).exclude(text__startswith="Reading ")
    # What a critic or a thought is shown may come back in a query, and go to the web.
    steps = steps.exclude(text__startswith=REMEMBERED)
    searches = list(task.cycles.values_list("searches", flat=True))
    return Mind(
        turn=len(searches),
        thoughts=tuple(Thought(step.pk, StepKind(step.kind), step.text) for step in steps),
        open=weaknesses_of(task, closed=False, raised_by__isnull=True),
        tried=tuple(query for queries in searches for query in queries),
        challenges=weaknesses_of(task, raised_by__isnull=False),
    )


def exploration_of(task: Task, claims: Mapping[int, values.Claim]) -> Exploration | None:
    rows = list(task.branches.prefetch_related("pros", "cons", "figures"))
    branches = tuple(row.value(claims) for row in rows if not row.is_hybrid)
    for hybrid in (row.value(claims) for row in rows if row.is_hybrid):
        return Exploration(branches, hybrid.approach, hybrid.pros)
    return Exploration(branches) if branches else None


def debate_of(task: Task, claims: Mapping[int, values.Claim]) -> Debate | None:
    held = CouncilDebate.objects.filter(task=task).exclude(held_at=None)
    row = held.prefetch_related("positions__claims").first()
    return row.value(claims) if row else None
