"""Stores cycles, branches and debates. Each runs inside the transaction that finishes its job."""

from collections.abc import Iterable
from dataclasses import asdict, replace

from django.db.models import F, Sum
from django.utils import timezone

from engine import values
from engine.options import Limits, Transparency
from engine.rules import stopping
from engine.rules.convergence import Change
from engine.thinking.values import Debate, Exploration, Outcome
from engine.values import Depth, Draft, Phase
from sessions_app import configuration
from sessions_app.actions.events import announce
from sessions_app.actions.findings import reach, rescore, save_change
from sessions_app.models import Claim, EventKind, Job, LLMCall, Task


def save_cycle(job: Job, task: Task, draft: Draft, outcome: Outcome) -> None:
    """The cycle that a challenge buys comes after the stop, and what it adds is always kept."""
    before, session = task.confidence, task.session
    save_change(task, Change(draft, draft + outcome.added))
    for weakness in outcome.critique.weaknesses:
        task.weaknesses.get_or_create(
            text=weakness.text, query=weakness.query, remark=weakness.remark
        )
    task.weaknesses.filter(text__in=[weakness.text for weakness in outcome.closed]).update(
        closed=True
    )
    rescore(task)
    _record(job, task, before, outcome)
    cycles = [cycle.value for cycle in task.cycles.all()]
    appetite = configuration.current().appetite
    limits = stopping.limits_for(session.options.thinking, Depth(session.depth), appetite)
    reckoning = stopping.reckon(cycles, limits)
    ends = session.options.thinking.enabled and not task.stop_reason
    if session.options.thinking.transparency is not Transparency.NONE:
        text = _summary(cycles[-1], reckoning, limits) + f" It stops: {reckoning.reason}." * bool(
            ends and reckoning.reason
        )
        announce(session.pk, EventKind.CYCLE, text, task.pk)
    if ends and reckoning.reason:
        task.stop_reason = reckoning.reason
        if not task.weaknesses.exclude(raised_by=None).exists():
            _keep_best(task, stopping.cycles_to_keep(cycles, limits))
    reach(task, Phase(task.phase) if ends and not reckoning.reason else Phase.CRITIQUED)


def _record(job: Job, task: Task, before: float, outcome: Outcome) -> None:
    spent = LLMCall.objects.filter(job=job).aggregate(
        shown=Sum(F("completion_tokens") - F("reasoning_tokens"), default=0),
        hidden=Sum("reasoning_tokens", default=0),
        time=Sum("seconds", default=0.0),
    )
    cycle = task.cycles.create(
        number=task.cycles.count() + 1,
        before=before,
        after=task.confidence,
        quality=outcome.critique.quality,
        scores=dict(outcome.critique.scores),
        wants=outcome.critique.wants,
        searches=outcome.tried,
        retrievals=outcome.retrievals,
        added=sum(claim.usable and claim.relevant for claim in outcome.added.claims),
        closed=len(outcome.closed),
        tokens=spent["shown"],
        reasoning_tokens=spent["hidden"],
        seconds=spent["time"],
    )
    cycle.claims.set(_rows(task, outcome.added.claims))


def _summary(last: stopping.Cycle, so_far: stopping.Reckoning, limits: Limits) -> str:
    return (
        f"Cycle {so_far.cycles}: confidence {last.before:.2f} → {last.after:.2f} "
        f"({last.gain:+.2f}), quality {last.quality:.2f}. "
        f"The cycles have used {so_far.tokens:,} of {limits.max_tokens:,} tokens and "
        f"{so_far.seconds:.0f} of {limits.max_seconds} s."
    )


def _keep_best(task: Task, cycles: int) -> None:
    """What later cycles drafted stays on record, and out of the task's conclusion."""
    later = task.cycles.filter(number__gt=cycles).values("claims")
    if task.claims.filter(pk__in=later, relevant=True).update(relevant=False):
        kept = f"cycle {cycles}" if cycles else "before the cycles"
        announce(
            task.session_id,
            EventKind.NOTICE,
            f"The draft from {kept} was the best, and is kept.",
            task.pk,
        )


def save_exploration(task: Task, draft: Draft, explored: Exploration) -> None:
    """A branch's claims are verified with the task's, but belong in the table and not its prose."""
    own = {claim.text for claim in draft.claims}
    claims = {c.text: c for branch in explored.branches for c in branch.claims if c.text not in own}
    read = tuple(claim.cited for claim in claims.values() if claim.cited)
    added = Draft(read, tuple(replace(claim, relevant=False) for claim in claims.values()))
    save_change(task, Change(draft, draft + added))
    for branch in explored.branches:
        row = task.branches.create(
            approach=branch.approach,
            complexity=branch.complexity or "",
            performance=branch.performance or "",
            refined=branch.refined,
            error=branch.error,
        )
        for side in ("pros", "cons", "figures"):
            getattr(row, side).set(_rows(task, getattr(branch, side)))
    if explored.hybrid:
        hybrid = task.branches.create(approach=explored.hybrid, is_hybrid=True)
        hybrid.pros.set(_rows(task, explored.hybrid_basis))


def save_debate(task: Task, change: Change, debate: Debate) -> None:
    save_change(task, change)
    row = task.debate
    row.agreements, row.disagreements = debate.agreements, list(map(asdict, debate.disagreements))
    row.held_at = timezone.now()
    row.save()
    for one in debate.positions:
        columns = {"opening": one.opening, "rebuttal": one.rebuttal, "verdict": one.verdict}
        row.positions.create(expert=one.expert, **columns).claims.set(_rows(task, one.claims))
    reach(task, Phase(task.phase))


def _rows(task: Task, claims: Iterable[values.Claim]) -> list[Claim]:
    """By their text, since a claim that a job has just drafted has no id."""
    return list(task.claims.filter(text__in=[claim.text for claim in claims]))
