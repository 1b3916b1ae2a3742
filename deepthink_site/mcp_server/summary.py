"""A session in few enough words for an agent's context."""

from typing import Any

from engine.pipeline import Gate
from engine.sources.ocr_marks import ocr_mark
from engine.values import Claim
from engine.web.wording import cut
from sessions_app.models import UNFINISHED, Checkpoint, EventKind, Session, Status, Task
from sessions_app.selectors import sessions
from sessions_app.selectors.findings import claims_of
from sessions_app.selectors.plans import estimate_of, plan_of

Json = dict[str, Any]

_LINE = 200
_WARNINGS = 5
_QUOTES = 2
_OF_A_BRIEF = {"question", "in_scope", "out_of_scope", "givens", "criteria", "deliverable"}


def heading(session: Session) -> Json:
    return {"id": session.pk, "goal": cut(session.goal, _LINE), "status": session.status}


def summary(session: Session, shown: Checkpoint | None = None) -> Json:
    """One waiting checkpoint is given in full: `shown` while it waits, or else the first."""
    waiting = list(sessions.waiting_checkpoints(session)) if session.status in UNFINISHED else []
    shown = shown if shown in waiting else next(iter(waiting), None)
    return heading(session) | _filled(
        error=session.error,
        next=_next_step(session, bool(waiting)),
        tasks=[_task(task) for task in session.tasks.all()],
        latest=_latest(session) if session.status == Status.RUNNING else None,
        warnings=_warnings(session),
        checkpoints=[_point(one) | (_matter(one) if one == shown else {}) for one in waiting],
        usage=sessions.usage_of(session) | _filled(dollars=sessions.dollars_of(session)),
    )


def _next_step(session: Session, has_checkpoint: bool) -> str:
    if session.status == Status.COMPLETED:
        return "Call report."
    if session.status not in UNFINISHED:
        return "It has ended and cannot be resumed. Tell the user."
    if session.is_stopped and session.at_cap:
        return f"Call report, or resume with a higher max_{session.at_cap} if the user agrees."
    if session.is_stopped:
        return "Call resume, once any cause in the error is mended."
    if has_checkpoint:
        return "Call decide."
    if not sessions.has_runner(session.queue):
        return "Nothing is running it. Call resume."
    return "Call status again."


def _task(task: Task) -> Json:
    return _filled(
        id=task.pk,
        topic=task.topic,
        phase="skipped" if task.skipped else task.phase,
        confidence=round(task.confidence, 2),
        error=task.error,
    )


def _latest(session: Session) -> str:
    event = session.events.exclude(kind=EventKind.STATUS).last()
    return cut(event.text, _LINE) if event else ""


def _warnings(session: Session) -> list[str]:
    newest = session.events.filter(kind=EventKind.WARNING).reverse()[:_WARNINGS]
    return [cut(event.text, _LINE) for event in newest]


def _point(checkpoint: Checkpoint) -> Json:
    return _filled(id=checkpoint.pk, kind=checkpoint.kind, task=checkpoint.task_id)


def _matter(checkpoint: Checkpoint) -> Json:
    """What is to be decided. Doubtful claims come first."""
    if (task := checkpoint.task) is None:
        return _plan(checkpoint.session)
    claims = sorted(claims_of(task), key=lambda claim: claim.confirmed)
    if checkpoint.kind == Gate.VERIFICATION:
        return {"claims": [_claim(claim) | _evidence(claim) for claim in claims]}
    return {
        "claims": [_claim(claim) for claim in claims],
        "weaknesses": [weakness.text for weakness in task.weaknesses.filter(closed=False)],
    }


def _plan(session: Session) -> Json:
    plan = plan_of(session.brief)
    return _filled(
        **plan.brief.model_dump(mode="json", include=_OF_A_BRIEF),
        subjects=[f"{subject.name} ({subject.distinction})" for subject in plan.brief.subjects],
        questions=[
            _filled(number=number, **one.model_dump())
            for number, one in enumerate(plan.brief.clarifications, 1)
        ],
        estimate=str(estimate_of(session.brief, plan)),
    )


def _claim(claim: Claim) -> Json:
    found = claim.assessment
    return _filled(id=claim.id, text=claim.text, verdict=found.verdict, reason=found.reason)


def _evidence(claim: Claim) -> Json:
    """A few quotes for each stance, so that support never crowds out a contradiction."""
    stances = dict.fromkeys(evidence.stance for evidence in claim.assessment.evidence)
    return {
        stance.value: [
            {"quote": quote.excerpt, "source": quote.place + ocr_mark(quote)}
            for quote in claim.assessment.quotes(stance)[:_QUOTES]
        ]
        for stance in stances
    }


def _filled(**parts: object) -> Json:
    return {name: part for name, part in parts.items() if part not in (None, "", [])}
