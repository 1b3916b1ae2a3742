"""Sessions as people and scripts see them."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone

from engine.errors import BadInput
from engine.values import Ruling, Verdict
from sessions_app.models import Checkpoint, Claim, Conflict, Event, LLMCall, Runner, Session
from sessions_app.selectors.findings import claim_rows, conflicts_of, sources_of


def sessions_of(user: User) -> QuerySet[Session]:
    """Every entry point starts from this, so that nobody reaches another's session."""
    return Session.objects.filter(owner=user)


def session_named(user: User, session_id: str) -> Session:
    if session := sessions_of(user).filter(pk=session_id.strip()).first():
        return session
    raise BadInput(f"There is no session '{session_id}'. See the ids with: deepthink --list")


def waiting_checkpoints(session: Session) -> QuerySet[Checkpoint]:
    return session.checkpoints.filter(decided_at=None).select_related("task")


def events_after(session_id: str, number: int) -> QuerySet[Event]:
    return Event.objects.filter(session=session_id, number__gt=number).select_related("step")


def latest_findings(session: Session, count: int) -> list[Claim]:
    confirmed = Claim.objects.filter(task__session=session, verdict=Verdict.CONFIRMED)
    return list(confirmed.exclude(ruling=Ruling.REJECTED).order_by("-pk")[:count])


def has_runner(queue: str) -> bool:
    return Runner.objects.filter(queue=queue, alive_until__gt=timezone.now()).exists()


def is_calibrated(session: Session) -> bool:
    confirmed = Claim.objects.filter(task__session=session, verdict=Verdict.CONFIRMED)
    return not confirmed.filter(calibrated=False).exists()


def usage_of(session: Session) -> dict[str, int]:
    return LLMCall.objects.filter(job__session=session).aggregate(
        calls=Count("pk"),
        prompt_tokens=Sum("prompt_tokens", default=0),
        completion_tokens=Sum("completion_tokens", default=0),
    )


def as_json(session: Session) -> dict[str, Any]:
    """Others script against this shape: add to it, but never rename or reshape."""
    claims = claim_rows().filter(task__session=session)
    return {
        "id": session.pk,
        "goal": session.goal,
        "domain": session.domain,
        "depth": session.depth,
        "status": session.status,
        "error": session.error or None,
        "report": session.report,
        "checkpoints": [
            {"id": point.pk, "kind": point.kind, "task": point.task_id}
            for point in waiting_checkpoints(session)
        ],
        "threads": [
            {
                "id": thread.pk,
                "tasks": [task.pk for task in thread.tasks.all()],
                "round_budget": thread.round_budget,
                "rounds_used": thread.rounds_used,
                "stop_reason": thread.stop_reason or None,
            }
            for thread in session.threads.prefetch_related("tasks")
        ],
        "tasks": [
            {
                "id": task.pk,
                "topic": task.topic,
                "question": task.anchored_question,
                "anchors": task.anchors,
                "phase": task.phase,
                "confidence": task.confidence,
                "weaknesses": [weakness.text for weakness in task.weaknesses.all()],
                "council_triggered": False,
                "stop_reason": task.stop_reason or None,
                "error": task.error or None,
            }
            for task in session.tasks.prefetch_related("weaknesses")
        ],
        "claims": [_claim(claim) for claim in claims.prefetch_related("rests_on")],
        "conflicts": [_conflict(conflict) for conflict in conflicts_of(session)],
        "references": [
            {
                "label": reference.label or None,
                "text": reference.text or None,
                "location": reference.location or None,
                "standing": reference.standing,
                "cause": reference.cause or None,
                "source": reference.source_id,
                "claims": [claim.pk for claim in reference.claims.all()],
            }
            for reference in session.references.prefetch_related("claims")
        ],
        "sources": [
            {"id": source.pk, "title": source.title, "location": source.location}
            for source in sources_of(session)
        ],
        "usage": usage_of(session),
    }


def _claim(claim: Claim) -> dict[str, Any]:
    return {
        "id": claim.pk,
        "task": claim.task_id,
        "text": claim.text,
        "kind": claim.kind,
        "verdict": claim.verdict,
        "level": claim.level,
        "confidence": round(claim.confidence, 3),
        "calibrated": claim.calibrated,
        "rests_on": [basis.pk for basis in claim.rests_on.all()],
        "recalled": claim.recalled_id is not None,
        "reason": claim.reason or None,
        "drafted_text": claim.drafted_text or None,
        "ruling": claim.ruling or None,
        "evidence": [
            {"source": evidence.source_id, "quote": evidence.text, "stance": evidence.stance}
            for evidence in claim.evidence.all()
        ],
    }


def _conflict(conflict: Conflict) -> dict[str, Any]:
    return {
        "id": conflict.pk,
        "claim": conflict.claim_id,
        "state": conflict.state,
        "sides": [
            {
                "source": side.source_id,
                "quote": side.text,
                "stance": side.stance,
                "date": side.source.dated.isoformat(),
            }
            for side in conflict.sides
        ],
        "prevails": conflict.prevails or None,
        "reason": conflict.reason or None,
        "decided_by": conflict.decided_by.get_username() if conflict.decided_by else None,
    }
