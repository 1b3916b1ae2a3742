"""A session as the JSON that the terminal and the API print."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User

from engine.revising import Ask
from sessions_app.models import (
    Branch,
    Claim,
    Conflict,
    CouncilDebate,
    Reference,
    Rework,
    Session,
    Source,
)
from sessions_app.selectors.audits import reference_shown, reference_value
from sessions_app.selectors.disclosure import error_shown, folders_of, relative_name, unread_among
from sessions_app.selectors.findings import claim_rows, conflicts_of, sources_shown
from sessions_app.selectors.plans import brief_of, estimate_of, plan_of, threads_of
from sessions_app.selectors.reports import report_of, reworks_of, versions_of
from sessions_app.selectors.sessions import (
    decisions_in,
    dollars_of,
    notices_of,
    usage_of,
    waiting_checkpoints,
)

_OF_A_TASK = (
    "weaknesses",
    "cycles",
    "branches__pros",
    "branches__cons",
    "branches__figures",
    "debate__positions",
)
_OF_A_CYCLE = (
    *("number", "before", "after", "quality", "scores", "wants", "searches"),
    *("added", "closed", "tokens", "reasoning_tokens", "seconds"),
)


def as_json(session: Session, is_owner: bool = True) -> dict[str, Any]:
    """Others script against this shape: add to it, but never rename or reshape."""
    claims = claim_rows().filter(task__session=session)
    folders, gaps = folders_of(session), list(session.gaps.all())

    def error(text: str) -> str | None:
        return error_shown(text, session.language, is_owner) or None

    def located(source: Source) -> str:
        return source.location if is_owner else relative_name(source.location, folders)

    def reference(row: Reference) -> dict[str, Any]:
        shown = reference_value(row) if is_owner else reference_shown(row, folders)
        return {
            "label": shown.label or None,
            "text": shown.text or None,
            "location": shown.location or None,
            "standing": row.standing,
            "cause": shown.cause or None,
            "source": shown.source,
            "claims": [claim.pk for claim in row.claims.all()],
        }

    return {
        "id": session.pk,
        "goal": session.goal,
        "domain": session.domain,
        "depth": session.depth,
        "status": session.status,
        "error": error(session.error),
        "archived": session.archived,
        "last_event": session.last_event,
        "report": report_of(session, is_owner),
        "versions": list(versions_of(session).values_list("number", flat=True)),
        "reworks": [_rework(rework, is_owner) for rework in reworks_of(session)],
        "translations": list(session.translations.values("original", "text")),
        "checkpoints": [
            {"id": point.pk, "kind": point.kind, "task": point.task_id}
            | ({"refused_edit": point.refused_edit} if point.refused_edit else {})
            for point in waiting_checkpoints(session)
        ],
        "decisions": [
            {
                "id": point.pk,
                "kind": point.kind,
                "task": point.task_id,
                "by": _name(point.decided_by),
                "automatic": point.automatic,
                "at": point.decided_at and point.decided_at.isoformat(),
            }
            for point in decisions_in(session)
        ],
        **_plan(session),
        "threads": [
            {
                "id": thread.pk,
                "tasks": [task.pk for task in thread.tasks.all()],
                "round_budget": thread.round_budget,
                "rounds_used": thread.rounds_used,
                "stop_reason": thread.stop_reason or None,
                "aspect": thread.aspect,
                "rounds": [
                    {"stage": r.stage, "task": r.task_id, "strategy": r.strategy, "found": r.found}
                    for r in sorted(thread.rounds.all(), key=lambda r: r.task_id or 0)
                    if r.found is not None
                ],
            }
            for thread in threads_of(session)
        ],
        "tasks": [
            {
                "id": task.pk,
                "topic": task.topic,
                "question": task.anchored_question,
                "anchors": task.anchors,
                "phase": task.phase,
                "confidence": task.confidence,
                "target": task.target,
                "level": task.level,
                "gaps": task.open_gaps,
                "weaknesses": [weakness.text for weakness in task.weaknesses.all()],
                "council_triggered": hasattr(task, "debate"),
                "cycles": [_columns(cycle, _OF_A_CYCLE) for cycle in task.cycles.all()],
                "branches": [_branch(branch) for branch in task.branches.all()],
                "council": _council(task.debate) if hasattr(task, "debate") else None,
                "stop_reason": task.stop_reason or None,
                "error": error(task.error),
            }
            for task in session.tasks.select_related("debate").prefetch_related(*_OF_A_TASK)
        ],
        "claims": [_claim(claim) for claim in claims.prefetch_related("rests_on")],
        "conflicts": [_conflict(conflict) for conflict in conflicts_of(session)],
        "references": [reference(row) for row in session.references.prefetch_related("claims")],
        "sources": [_source(one, located(one)) for one in sources_shown(session, is_owner)],
        "unread": [
            {"location": location, "cause": cause}
            for location, cause in unread_among(gaps, session.language, is_owner)
        ],
        "works": list(session.works.values("name", "finding", "detail", "url", "retracted")),
        "web": _web(session),
        "notices": notices_of(session) if is_owner else [],
        "parked": [
            {"id": one.pk, "text": one.text, "follow_up": one.follow_up_id}
            for one in session.parked.all()
        ],
        "follows": session.follows_id,
        "caps": asdict(session.caps),
        "usage": usage_of(session),
        "spent": {"dollars": dollars_of(session), "minutes": round(session.seconds / 60, 2)},
    }


def _plan(session: Session) -> dict[str, Any]:
    if (brief := brief_of(session)) is None:
        return {"plan": None, "plan_revision": None, "estimate": None}
    plan = plan_of(brief)
    return {
        "plan": plan.model_dump(mode="json"),
        "plan_revision": brief.revision,
        "estimate": asdict(estimate_of(brief, plan)),
    }


def memories_as_json(user: User) -> list[dict[str, Any]]:
    return [
        {
            "id": row.pk,
            "kind": row.kind,
            "text": row.text,
            "source": row.source,
            "date": str(row.value.day),
        }
        for row in user.memories.all()
    ]


def _rework(rework: Rework, is_owner: bool) -> dict[str, Any]:
    version = rework.version
    return {
        "id": rework.number,
        "kind": rework.kind,
        # An edit may be the owner's whole report, with the names of the files that went unread.
        "text": rework.text if is_owner or rework.kind != Ask.EDIT else "",
        "finished": rework.finished,
        "message": rework.message or None,
        "version": version.number if version else None,
        "answer": version.text_for(is_owner) if version and not version.number else None,
        "parked": rework.research_id,
    }


def _branch(branch: Branch) -> dict[str, Any]:
    columns = ("approach", "complexity", "performance", "refined", "is_hybrid", "error")
    return _columns(branch, columns) | {
        side: [claim.pk for claim in getattr(branch, side).all()]
        for side in ("pros", "cons", "figures")
    }


def _council(debate: CouncilDebate) -> dict[str, Any]:
    return {
        "trigger": debate.trigger,
        "positions": [
            _columns(one, ("expert", "opening", "rebuttal", "verdict"))
            for one in debate.positions.all()
        ],
        "agreements": debate.agreements,
        "disagreements": debate.disagreements,
    }


def _web(session: Session) -> dict[str, Any]:
    return {
        "search": session.web,
        "urls": session.urls,
        "allow": session.allowed_domains,
        "block": session.blocked_domains,
        "since": session.since and session.since.isoformat(),
        "until": session.until and session.until.isoformat(),
    }


def _source(source: Source, location: str) -> dict[str, Any]:
    return {
        "id": source.pk,
        "title": source.title,
        "location": location,
        "author": source.author or None,
        "published": source.published_from and source.published_from.isoformat(),
        "published_precision": source.published_precision,
        "doi": source.doi or None,
        "kind": source.kind or None,
        "form": source.form,
        "ocr_pages": source.ocr_pages,
        "read_at": source.read_at.isoformat(),
        "sha256": source.digest,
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
        "formula": claim.formula or None,
        "recalled": claim.recalled_id is not None,
        "reason": claim.reason or None,
        "drafted_text": claim.drafted_text or None,
        "ruling": claim.ruling or None,
        "ruled_by": _name(claim.ruled_by),
        "ruled_at": claim.ruled_at and claim.ruled_at.isoformat(),
        "evidence": [
            {
                "source": evidence.source_id,
                "quote": evidence.text,
                "stance": evidence.stance,
                "ocr": evidence.by_ocr,
            }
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
                "ocr": side.by_ocr,
                "date": side.source.dated.isoformat(),
            }
            for side in conflict.sides
        ],
        "prevails": conflict.prevails or None,
        "reason": conflict.reason or None,
        "decided_by": _name(conflict.decided_by),
        "decided_at": conflict.decided_at and conflict.decided_at.isoformat(),
    }


def _name(user: User | None) -> str | None:
    return user.get_username() if user else None


def _columns(row: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
