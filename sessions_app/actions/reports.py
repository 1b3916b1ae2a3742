"""Writes a session's report from what is stored."""

from collections.abc import Sequence

from engine import values
from engine.pipeline import Work
from engine.report.audit import render_audit
from engine.report.markdown import render
from engine.values import ClaimKind
from sessions_app.actions.events import set_status
from sessions_app.actions.findings import flag_conflicts, save_sentences
from sessions_app.actions.memory import remember_session
from sessions_app.models import Citation, Claim, Evidence, JobState, Session, Status
from sessions_app.selectors.audits import audit_of
from sessions_app.selectors.findings import findings_of


def save_report(
    session: Session, answer: Sequence[values.Sentence], absent_words: Sequence[str], by_task: bool
) -> None:
    save_sentences(session, None, answer)
    session.absent_words, session.answer_by_task = list(absent_words), by_task
    session.save(update_fields=["absent_words", "answer_by_task"])
    remember_session(session)
    write_report(session)


def write_report(session: Session) -> None:
    flag_conflicts(Claim.objects.filter(task__session=session))
    report = render_audit(audit_of(session)) if session.is_audit else render(findings_of(session))
    evidence = Evidence.objects.filter(claim__task__session=session).with_sources()
    # Where one claim's support is another's opposition, its number opens it as support.
    rows = {row.passage: row for row in evidence.order_by("stance", "-pk")}
    session.citations.all().delete()
    Citation.objects.bulk_create(
        Citation(session=session, number=number, evidence=rows[quote])
        for number, quote in enumerate(report.citations, 1)
    )
    session.report = report.markdown
    session.save(update_fields=["report"])


def reopen(session: Session) -> None:
    """There is more to do, so any report, written or under way, gives way to a later one."""
    reports = session.jobs.filter(kind__in=(Work.REPORT, Work.SALVAGE))
    reports.exclude(state=JobState.DONE).update(state=JobState.DROPPED)
    session.gaps.filter(job__in=reports).delete()
    session.citations.all().delete()
    session.sentences.filter(task=None).delete()
    Claim.objects.filter(task__session=session, kind=ClaimKind.JUDGEMENT).delete()
    session.report, session.at_cap, session.reopened = "", "", session.reopened + 1
    session.save(update_fields=["report", "at_cap", "reopened"])
    if session.status == Status.COMPLETED:
        set_status(session, Status.PAUSED, "It has more to do.")
