"""Writes a session's report from what is stored."""

from collections.abc import Sequence
from dataclasses import replace

from engine import values
from engine.report.markdown import render
from sessions_app.actions.findings import save_sentences
from sessions_app.models import Citation, Evidence, Session
from sessions_app.selectors.findings import findings_of


def save_report(
    session: Session, answer: Sequence[values.Sentence], absent_words: Sequence[str], by_task: bool
) -> None:
    save_sentences(session, None, answer)
    findings = replace(
        findings_of(session), absent_words=tuple(absent_words), answer_by_task=by_task
    )
    report = render(findings)
    evidence = Evidence.objects.filter(claim__task__session=session).with_sources()
    rows = {row.passage: row for row in evidence}
    Citation.objects.bulk_create(
        Citation(session=session, number=number, evidence=rows[quote])
        for number, quote in enumerate(report.citations, 1)
    )
    session.report = report.markdown
    session.save(update_fields=["report"])
