"""Stored findings, as the engine's values."""

from collections.abc import Iterable
from dataclasses import replace

from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

from engine import values
from engine.evidence.gate import with_upheld, without_withdrawn
from engine.report.findings import Findings, Origin, Section
from engine.rules.verdicts import distinct_conflicts
from engine.values import ClaimKind, Passing, Ruling
from sessions_app.models import (
    Claim,
    Conflict,
    Evidence,
    LibraryFile,
    LLMCall,
    Session,
    Source,
    Task,
)


def claim_rows() -> QuerySet[Claim]:
    """With their evidence, and enough of each source to name it."""
    return (
        Claim.objects.select_related("cited__source", "ruled_by")
        .defer("cited__source__text")
        .prefetch_related(Prefetch("evidence", Evidence.objects.with_sources()))
        .prefetch_related(Prefetch("conflicts", Conflict.objects.select_related("decided_by")))
    )


def conflicts_of(session: Session) -> QuerySet[Conflict]:
    return (
        Conflict.objects.filter(claim__task__session=session)
        .select_related("claim", "supporting__source", "opposing__source", "decided_by")
        .defer("supporting__source__text", "opposing__source__text")
    )


def undecided_conflicts(session: Session) -> list[Conflict]:
    undecided = conflicts_of(session).filter(prevails="").exclude(claim__ruling=Ruling.REJECTED)
    rows = {replace(row.quotes, id=row.pk): row for row in undecided}
    return [rows[conflict] for conflict in distinct_conflicts(rows)]


def claims_of(task: Task) -> tuple[values.Claim, ...]:
    return tuple(_values(task.session_id, _drafted().filter(task=task)).values())


def _drafted() -> QuerySet[Claim]:
    """A judgement is drawn from the findings, and is not one of them."""
    return claim_rows().exclude(kind=ClaimKind.JUDGEMENT)


def _values(session_id: str, rows: Iterable[Claim]) -> dict[int, values.Claim]:
    """Two tasks may draft the same sentence, and rejecting it once rejects it everywhere."""
    rejections = Claim.objects.filter(task__session=session_id, ruling=Ruling.REJECTED)
    rejected_by = dict(rejections.values_list("text", "ruled_by__username"))
    return {
        row.pk: replace(row.value, ruling=Ruling.REJECTED, ruled_by=rejected_by[row.text] or "")
        if row.text in rejected_by
        else row.value
        for row in rows
    }


def draft_of(task: Task) -> values.Draft:
    read = tuple(reading.passage for reading in task.readings.with_sources())
    return values.Draft(read, claims_of(task))


def weaknesses_of(task: Task) -> list[values.Weakness]:
    return [values.Weakness(w.text, w.query, bool(w.raised_by_id)) for w in task.weaknesses.all()]


def sources_of(session: Session) -> QuerySet[Source]:
    """Those that were read or quoted."""
    read = session.tasks.values("readings__source")
    quoted = Evidence.objects.filter(claim__task__session=session).values("source")
    return Source.objects.filter(Q(pk__in=read) | Q(pk__in=quoted)).defer("text").order_by("pk")


def findings_of(session: Session) -> Findings:
    rows = list(_drafted().filter(task__session=session))
    claims = _values(session.pk, rows)
    sentences = list(session.sentences.prefetch_related("claims"))
    gaps = list(session.gaps.all())
    llms = LLMCall.objects.filter(job__session=session).values_list("llm", flat=True).distinct()

    def prose(task: int | None) -> tuple[values.Sentence, ...]:
        return without_withdrawn(
            values.Sentence(
                row.text,
                tuple(claims[claim.pk] for claim in row.claims.all()),
                Passing(row.passing),
            )
            for row in sentences
            if row.task_id == task
        )

    def section(task: Task) -> Section:
        own = tuple(claims[row.pk] for row in rows if row.task_id == task.pk)
        written = with_upheld(prose(task.pk), own)
        return Section(task.topic, tuple(task.anchors), task.confidence, written, own, task.error)

    return Findings(
        goal=session.goal,
        language=session.language,
        answer=prose(None) or with_upheld((), claims.values()),
        sections=tuple(map(section, session.tasks.all())),
        origins={
            source.pk: Origin(
                source.location,
                timezone.localdate(source.read_at),
                source.page_starts,
                source.published,
            )
            for source in sources_of(session)
        },
        unread=tuple((gap.location, gap.text) for gap in gaps if gap.location),
        gaps=tuple(gap.text for gap in gaps if not gap.location),
        documents=LibraryFile.objects.filter(collection__sessions=session, problem="").count(),
        absent_words=tuple(session.absent_words),
        answer_by_task=session.answer_by_task,
        llm=", ".join(llms),
        automatic=tuple(session.checkpoints.values_list("automatic", flat=True)),
    )
