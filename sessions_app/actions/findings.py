"""Stores what the phases return. Each runs inside the transaction that finishes its job."""

from collections.abc import Sequence

from engine import values
from engine.rules.confidence import task_confidence
from engine.rules.plan import ROUNDS_PER_THREAD, threads_of
from engine.values import Phase
from sessions_app.models import Claim, Evidence, Reading, Sentence, Session, Task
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
        save_judgement(Claim(task=task, text=claim.text, cited=cited), claim.judgement)
    _reach(task, phase)


def save_critique(task: Task, weaknesses: Sequence[values.Weakness]) -> None:
    for weakness in weaknesses:
        task.weaknesses.create(text=weakness.text, query=weakness.query)
    _reach(task, Phase.CRITIQUED)


def save_verdicts(task: Task, claims: Sequence[values.Claim]) -> None:
    rows = task.claims.in_bulk()
    for claim in claims:
        assert claim.id is not None
        save_judgement(rows[claim.id], claim.judgement)
    _reach(task, Phase.VERIFIED)


def save_conclusion(
    task: Task, claims: Sequence[values.Claim], sentences: Sequence[values.Sentence]
) -> None:
    save_verdicts(task, claims)
    save_sentences(task.session, task, sentences)
    task.stop_reason = "max_iterations"  # a task gets one cycle of critique
    _reach(task, Phase.SYNTHESIZED)


def save_sentences(session: Session, task: Task | None, prose: Sequence[values.Sentence]) -> None:
    for sentence in prose:
        row = Sentence.objects.create(session=session, task=task, text=sentence.text)
        row.claims.set([claim.id for claim in sentence.claims if claim.id])


def save_judgement(claim: Claim, judgement: values.Judgement) -> None:
    claim.verdict, claim.reason = judgement.verdict, judgement.reason
    claim.confidence = judgement.confidence
    claim.save()
    claim.evidence.all().delete()
    for evidence in judgement.evidence:
        claim.evidence.create(stance=evidence.stance, **Evidence.columns(evidence.quote))


def fail_task(task: Task, cause: str) -> None:
    task.error = cause
    _reach(task, Phase(task.phase))


def _reach(task: Task, phase: Phase) -> None:
    task.phase, task.confidence = (
        phase,
        task_confidence(task.topic, claims_of(task), " ".join(task.anchors)),
    )
    task.save()
    thread = task.thread
    alive = {Phase(sibling.phase) for sibling in thread.tasks.filter(error="")}
    # A thread's tasks share its two rounds, and a round counts from the first task that spends it.
    surveyed = bool(alive - {Phase.PENDING, Phase.ANCHORED})
    verified = bool(alive & {Phase.VERIFIED, Phase.SYNTHESIZED})
    thread.rounds_used = max(thread.rounds_used, surveyed + verified)
    thread.stop_reason = "failed" if not alive else "budget" if alive == {Phase.SYNTHESIZED} else ""
    thread.save()
