"""A session as files. The database is the only store, and these are made from it."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from functools import cache, partial

from django.utils import timezone

from engine.deliverables.values import Layout, Piece
from engine.exports import render
from engine.report.charts import as_svg
from engine.report.sheets import as_csv
from engine.report.writing import plain
from engine.values import ClaimKind, Stance, Verdict
from sessions_app.models import Claim, Conflict, Evidence, Session, Task, Version
from sessions_app.selectors import formats
from sessions_app.selectors.findings import claims_of, sources_of
from sessions_app.selectors.plans import brief_of, estimate_of, plan_of
from sessions_app.selectors.reports import latest_version, pieces_of
from sessions_app.selectors.thinking import debate_of, weaknesses_of

Export = Callable[[], str | bytes]

_OF_A_PLAN = ("research-brief.md", "research-plan.md")


def conclusion_entry(task: Task) -> str:
    claims = claims_of(task)
    return render(
        "conclusion",
        topic=task.topic,
        when=_now(),
        confidence=task.confidence,
        standing=task.standing,
        authorities=task.anchors,
        sentences=[sentence.text for sentence in task.sentences.all()],
        weaknesses=weaknesses_of(task),
        claims=claims,
        debate=debate_of(task, {claim.id or 0: claim for claim in claims}),
    )


def ruling_entry(conflict: Conflict, name: str, prevails: Stance, reason: str) -> str:
    return render(
        "ruling",
        number=conflict.pk,
        when=_now(),
        name=name,
        upheld=prevails is Stance.SUPPORTS,
        claim=conflict.claim.text,
        reason=reason,
    )


def _now() -> str:
    return f"{timezone.localtime():%Y-%m-%d %H:%M}"


def _brief(session: Session) -> str:
    return render("brief", plan=plan_of(brief)) if (brief := brief_of(session)) else ""


def _plan(session: Session) -> str:
    if (brief := brief_of(session)) is None:
        return ""
    plan = plan_of(brief)
    return render(
        "plan",
        plan=plan,
        approved=brief.approved_at,
        threads=list(zip(plan.threads, session.threads.all(), strict=False)),
        tasks=session.tasks.all(),
        estimate=estimate_of(brief, plan),
        caps=asdict(session.caps),
        parked=session.parked.all(),
    )


def _progress(session: Session) -> str:
    doubtful = Claim.objects.filter(task__session=session).exclude(verdict=Verdict.CONFIRMED)
    unverified = list(doubtful.exclude(kind=ClaimKind.JUDGEMENT).values_list("task", "text"))
    last = session.events.last()
    progress = {
        "session_id": session.pk,
        "goal": session.goal,
        "domain": session.domain,
        "created_at": session.created_at,
        "updated_at": last.created_at if last else session.created_at,
        "completed_at": session.completed_at,
        "status": session.status,
        "tasks": [
            {
                "id": task.pk,
                "topic": task.topic,
                "anchors": task.anchors,
                "phase": task.phase,
                "confidence": task.confidence,
                "unverified_claims": [text for own, text in unverified if own == task.pk],
                "council_triggered": hasattr(task, "debate"),
                "completed_at": task.completed_at,
            }
            for task in session.tasks.all()
        ],
    }
    return json.dumps(progress, ensure_ascii=False, indent=2, default=datetime.isoformat) + "\n"


def _findings(session: Session) -> str:
    entries = session.entries.values_list("text", flat=True)
    return "\n".join([f"# Findings\n\n{plain(session.goal)}\n", *entries])


def _sources(session: Session) -> str:
    quotes = Counter(
        Evidence.objects.filter(claim__task__session=session).values_list("source", flat=True)
    )
    return render(
        "sources",
        sources=[(source, quotes[source.pk]) for source in sources_of(session)],
        unread=session.gaps.exclude(location=""),
    )


_EXPORTS: dict[str, Callable[[Session], str]] = {
    "research-brief.md": _brief,
    "research-plan.md": _plan,
    "thinking-progress.json": _progress,
    "findings.md": _findings,
    "sources.md": _sources,
    "report.md": lambda session: session.report,
}
_DRAWN = {Layout.TABLE: ("table-{}.csv", as_csv), Layout.CHART: ("chart-{}.svg", as_svg)}
_OF_A_VERSION: dict[str, Callable[[Version], str | bytes]] = {
    "report.html": formats.html_of,
    "report.docx": formats.docx_of,
    "report.pdf": formats.pdf_of,
    "references.bib": formats.bibtex_of,
}
OF_THE_SESSION = {"claims.csv": formats.csv_of, "session.json": formats.json_of}
"""Verdicts and rulings are kept as they stand now, so these have no earlier versions."""


def exports_of(session: Session) -> dict[str, Export]:
    """By file name, those that the session has something to put in. None is made until called."""
    data = {name: partial(make, session) for name, make in OF_THE_SESSION.items()}
    if not Claim.objects.filter(task__session=session).exists():
        del data["claims.csv"]
    latest = _standing_version(session)
    return {**_notes(session), **(files_of(latest) if latest else {}), **data}


def working_files_of(session: Session) -> dict[str, Callable[[], str]]:
    """Those that are cheap enough to write again after every step."""
    latest = _standing_version(session)
    return {**_notes(session), **(_as_written(latest) if latest else {})}


def files_of(version: Version) -> dict[str, Export]:
    converted = {name: partial(make, version) for name, make in _OF_A_VERSION.items()}
    if not version.citations.exclude(evidence=None).exists():
        del converted["references.bib"]
    written = _as_written(version)
    return {"report.md": written.pop("report.md"), **converted, **written}


def _standing_version(session: Session) -> Version | None:
    return latest_version(session) if session.report else None


def _notes(session: Session) -> dict[str, Callable[[], str]]:
    planned = brief_of(session) is not None
    empty = {"report.md": not session.report, **dict.fromkeys(_OF_A_PLAN, not planned)}
    return {name: partial(make, session) for name, make in _EXPORTS.items() if not empty.get(name)}


def _as_written(version: Version) -> dict[str, Callable[[], str]]:
    files: dict[str, Callable[[], str]] = {"report.md": lambda: version.markdown}
    pieces, seen = cache(partial(pieces_of, version)), Counter[str]()
    for index, layout in enumerate(version.pieces.values_list("layout", flat=True)):
        if layout in _DRAWN:
            seen[layout] += 1
            name, draw = _DRAWN[Layout(layout)]
            files[name.format(seen[layout])] = partial(_drawn, draw, pieces, index)
    return files


def _drawn(draw: Callable[[Piece], str], pieces: Callable[[], list[Piece]], index: int) -> str:
    return draw(pieces()[index])
