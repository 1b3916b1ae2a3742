"""Stores what the phases return. Each runs inside the transaction that finishes its job."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from engine import values
from engine.evidence.claims import kind_of
from engine.rules.confidence import task_confidence
from engine.rules.plan import ROUNDS_PER_THREAD, threads_of
from engine.rules.verdicts import level
from engine.values import ClaimKind, ConflictState, Level, Phase, Stance, Verdict
from sessions_app import configuration
from sessions_app.models import Claim, Conflict, Evidence, Reading, Session, Task
from sessions_app.selectors.findings import claims_of


def save_plan(session: Session, topics: Sequence[str]) -> None:
    """Replaces any earlier plan. Only a plan that nobody has approved yet gets here."""
    session.threads.all().delete()
    for group in threads_of(topics):
        thread = session.threads.create(round_budget=ROUNDS_PER_THREAD)
        for topic in group:
            thread.tasks.create(session=session, topic=topic)


def save_brief(session: Session, brief: values.Brief) -> None:
    session.subject = brief.subject
    session.save(update_fields=["subject"])
    save_plan(session, brief.topics)


def save_anchor(task: Task, anchor: values.Anchor) -> None:
    task.anchors, task.queries = list(anchor.authorities), list(anchor.queries)
    task.anchored_question = anchor.question
    _reach(task, Phase.ANCHORED)


def save_draft(task: Task, draft: values.Draft, phase: Phase) -> None:
    for passage in draft.read:
        task.readings.create(**Reading.columns(passage))
    readings = {reading.passage: reading for reading in task.readings.with_sources()}
    for claim in draft.claims:
        cited = readings[claim.cited] if claim.cited else None
        row = Claim(task=task, text=claim.text, cited=cited, relevant=claim.relevant)
        save_assessment(row, claim.assessment)
    _reach(task, phase)


def save_critique(task: Task, weaknesses: Sequence[values.Weakness]) -> None:
    for weakness in weaknesses:
        task.weaknesses.create(text=weakness.text, query=weakness.query)
    _reach(task, Phase.CRITIQUED)


def save_verdicts(task: Task, changed: Sequence[values.Claim]) -> None:
    """Only those that the job changed: a person may have decided a conflict while it ran."""
    rows = task.claims.in_bulk()
    for claim in changed:
        assert claim.id is not None
        save_assessment(rows[claim.id], claim.assessment)
    _reach(task, Phase.VERIFIED)


def save_conclusion(
    task: Task, changed: Sequence[values.Claim], sentences: Sequence[values.Sentence]
) -> None:
    save_verdicts(task, changed)
    flag_conflicts(task.claims.all())
    save_sentences(task.session, task, sentences)
    task.stop_reason = "max_iterations"  # a task gets one cycle of critique
    _reach(task, Phase.SYNTHESIZED)


def save_sentences(session: Session, task: Task | None, prose: Sequence[values.Sentence]) -> None:
    for sentence in prose:
        basis = [claim.id for claim in sentence.claims if claim.id]
        row = session.sentences.create(task=task, text=sentence.text, passing=sentence.passing)
        row.claims.set(basis)
        if sentence.is_judgement:
            _save_judgement(sentence.text, basis)


def _save_judgement(text: str, basis: Sequence[int]) -> None:
    judgement = Claim.objects.create(
        task=Task.objects.get(claims=basis[0]),
        text=text,
        kind=ClaimKind.JUDGEMENT,
        verdict=Verdict.UNVERIFIED,
        level=Level.SPECULATIVE,
        reason="it is a judgement, which no source states",
    )
    judgement.rests_on.set(basis)


def save_assessment(claim: Claim, assessment: values.Assessment) -> None:
    claim.kind, claim.judge = kind_of(claim.text), configuration.current().judge_name
    claim.cross_checked, claim.recalled_id = assessment.cross_checked, assessment.recalled
    # Using an old verification does not make it any younger.
    claim.judged_at = claim.recalled.judged_at if claim.recalled else timezone.now()
    save_verdict(claim, assessment)
    claim.evidence.all().delete()
    rows = {
        (evidence.quote, evidence.stance): claim.evidence.create(
            stance=evidence.stance,
            confidence=evidence.confidence,
            stage=evidence.stage,
            primary=evidence.primary,
            **Evidence.columns(evidence.quote),
        )
        for evidence in assessment.evidence
    }
    for conflict in assessment.conflicts:
        claim.conflicts.create(
            supporting=rows[conflict.supporting, Stance.SUPPORTS],
            opposing=rows[conflict.opposing, Stance.CONTRADICTS],
            state=conflict.state,
            prevails=conflict.prevails or "",
            reason=conflict.reason,
        )


def save_verdict(claim: Claim, assessment: values.Assessment) -> None:
    claim.verdict, claim.reason = assessment.verdict, assessment.reason
    claim.confidence, claim.calibrated = assessment.confidence, assessment.calibrated
    claim.level = level(assessment)
    claim.save()


def flag_conflicts(claims: QuerySet[Claim]) -> None:
    """What neither a rule nor a person has resolved goes into the report, for its reader."""
    undecided = Conflict.objects.filter(claim__in=claims, state=ConflictState.OPEN)
    undecided.update(state=ConflictState.FLAGGED)


def rescore(task: Task) -> None:
    """Once there is a conclusion, a true claim that it left out earns nothing."""
    claims = claims_of(task)
    if used := set(task.sentences.values_list("claims", flat=True)):
        claims = tuple(c for c in claims if c.id in used or c.assessment.conflicts or not c.usable)
    task.confidence = task_confidence(task.topic, claims, " ".join(task.anchors))
    task.save(update_fields=["confidence"])


def fail_task(task: Task, cause: str) -> None:
    task.error = cause
    _reach(task, Phase(task.phase))


def _reach(task: Task, phase: Phase) -> None:
    task.phase = phase
    task.save()
    rescore(task)
    thread = task.thread
    alive = {Phase(sibling.phase) for sibling in thread.tasks.filter(error="")}
    # A thread's tasks share its two rounds, and a round counts from the first task that spends it.
    surveyed = bool(alive - {Phase.PENDING, Phase.ANCHORED})
    verified = bool(alive & {Phase.VERIFIED, Phase.SYNTHESIZED})
    thread.rounds_used = max(thread.rounds_used, surveyed + verified)
    thread.stop_reason = "failed" if not alive else "budget" if alive == {Phase.SYNTHESIZED} else ""
    thread.save()
