"""Stores what the phases return. Each runs inside the transaction that finishes its job."""

from collections.abc import Mapping, Sequence

from django.db.models import QuerySet
from django.utils import timezone

from engine import values
from engine.evidence.drafting.claims import kind_of
from engine.rules.confidence import task_confidence
from engine.rules.convergence import Change, task_level
from engine.rules.stopping import Reason
from engine.rules.verdicts import level
from engine.values import ClaimKind, ConflictState, Phase, Stance, Verdict
from sessions_app import configuration
from sessions_app.actions.councils import consider_council
from sessions_app.actions.rounds import end_round, take_stock
from sessions_app.models import Claim, Conflict, Evidence, Reading, Round, Task, Thread
from sessions_app.selectors.exports import conclusion_entry
from sessions_app.selectors.findings import claims_of


def save_anchor(task: Task, anchor: values.Anchor) -> None:
    task.anchors, task.queries = list(anchor.authorities), list(anchor.queries)
    task.anchored_question, task.languages = anchor.question, list(anchor.languages)
    reach(task, Phase.ANCHORED)


def save_namesakes(thread: Thread, namesakes: Sequence[values.Namesake]) -> None:
    for one in namesakes:
        thread.namesakes.get_or_create(source_id=one.source, subject=one.subject, sign=one.sign)


def save_round(this: Round, drafts: Mapping[int, Change], whole: bool) -> None:
    """`drafts` are by task. Where it is not `whole`, it met a cap, and will be run again."""
    for task in this.thread.tasks.alive().filter(pk__in=drafts):
        save_change(task, drafts[task.pk], this)
        if whole:
            task.open_gaps = list(drafts[task.pk].after.gaps)
        reach(task, Phase.GENERATED if whole else Phase(task.phase))
    if whole:
        end_round(this, sum(change.news for change in drafts.values()))
        take_stock(this.thread_id)
        if not this.thread.rounds.filter(task=None, found=None).exists():
            for task in this.thread.tasks.alive():
                consider_council(task, task.confidence)


def save_verification(task: Task, change: Change, this: Round | None) -> None:
    save_change(task, change, this)
    task.open_gaps = list(change.after.gaps)
    rescore(task)
    if this:
        this.task = task
        end_round(this, change.news)
    reach(task, Phase.VERIFIED)
    consider_council(task)


def save_change(task: Task, change: Change, this: Round | None = None) -> None:
    """What a round stored before it met a cap is kept, with any ruling that a person has made."""
    readings = {reading.passage: reading for reading in task.readings.with_sources()}
    for passage in change.after.read:
        if passage not in readings:
            readings[passage] = task.readings.create(round=this, **Reading.columns(passage))
    stored = {row.text: row for row in task.claims.all()}
    for claim in (claim for claim in change.after.claims if claim.id is None):
        cited = readings[claim.cited] if claim.cited else None
        row = stored.get(claim.text) or Claim(
            task=task, round=this, text=claim.text, cited=cited, relevant=claim.relevant
        )
        if not row.pk or row.verdict == Verdict.UNCHECKED:
            save_assessment(row, claim.assessment)
    _save_assessments(task, change.reassessed)


def _save_assessments(task: Task, changed: Sequence[values.Claim]) -> None:
    rows = task.claims.in_bulk()
    for claim in changed:
        assert claim.id is not None
        save_assessment(rows[claim.id], claim.assessment)


def save_verdicts(task: Task, changed: Sequence[values.Claim], phase: Phase) -> None:
    _save_assessments(task, changed)
    reach(task, phase)


def save_conclusion(task: Task, change: Change, sentences: Sequence[values.Sentence]) -> None:
    _save_assessments(task, change.reassessed)
    flag_conflicts(task.claims.all())
    for sentence in sentences:
        row = task.sentences.create(text=sentence.text, passing=sentence.passing)
        row.claims.set(claim.id for claim in sentence.claims if claim.id)
    if not task.session.options.thinking.enabled:
        task.stop_reason = Reason.THINKING_OFF
    task.completed_at = timezone.now()
    reach(task, Phase.SYNTHESIZED)
    task.session.entries.create(text=conclusion_entry(task))


def save_assessment(claim: Claim, assessment: values.Assessment) -> None:
    claim.kind = ClaimKind.DERIVED if claim.formula else kind_of(claim.text)
    claim.judge = configuration.current().judge_name_with(claim.task.session.options)
    claim.cross_checked, claim.recalled_id = assessment.cross_checked, assessment.recalled
    # Using an old verification does not make it any younger.
    claim.judged_at = claim.recalled.judged_at if claim.recalled else timezone.now()
    save_verdict(claim, assessment)
    claim.conflicts.all().delete()
    # A quote that stays keeps its row, which earlier versions of the report cite.
    old = {(row.passage, row.stance): row.pk for row in claim.evidence.with_sources()}
    rows = {}
    for evidence in assessment.evidence:
        key = evidence.quote, evidence.stance
        rows[key] = Evidence(
            pk=old.pop(key, None),
            claim=claim,
            stance=evidence.stance,
            confidence=evidence.confidence,
            stage=evidence.stage,
            primary=evidence.primary,
            **Evidence.columns(evidence.quote),
        )
        rows[key].save()
    if old:
        claim.evidence.filter(pk__in=old.values()).delete()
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
    task.level = task_level(claims)
    task.save(update_fields=["confidence", "level"])


def fail_task(task: Task, cause: str) -> None:
    task.error = cause
    reach(task, Phase(task.phase))


def reach(task: Task, phase: Phase) -> None:
    task.phase = phase
    task.save()
    rescore(task)
    take_stock(task.thread_id)
