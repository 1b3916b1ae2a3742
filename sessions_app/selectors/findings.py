"""Stored findings, as the engine's values."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

from engine import values
from engine.deliverables.values import Piece
from engine.evidence.writing.gate import upheld, verbatim, without_withdrawn
from engine.report.findings import Findings, Origin, Section
from engine.rules.convergence import meets_target, unanswered_subjects
from engine.rules.verdicts import distinct_conflicts
from engine.values import ClaimKind, Passing, Phase, Ruling
from engine.web.values import Form, SourceKind
from sessions_app.models import (
    Claim,
    Conflict,
    Evidence,
    Gap,
    LibraryFile,
    LLMCall,
    Namesake,
    Round,
    Sentence,
    Session,
    Source,
    Task,
)
from sessions_app.selectors.disclosure import (
    ON_PURPOSE,
    error_shown,
    folders_of,
    left_out_on_purpose,
    relative_name,
    unread_among,
)
from sessions_app.selectors.plans import brief_of, progress_of, threads_of
from sessions_app.selectors.thinking import debate_of, exploration_of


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
    """A judgement or a derived claim is drawn from the findings, and is not one of them."""
    return claim_rows().exclude(kind__in=(ClaimKind.JUDGEMENT, ClaimKind.DERIVED))


def claims_by_id(session: Session) -> dict[int, values.Claim]:
    """With the derived ones. Those of a skipped task count as rejected."""
    own = claim_rows().filter(task__session=session).exclude(kind=ClaimKind.JUDGEMENT)
    claims = _values(session.pk, own)
    for pk in own.filter(task__skipped=True).values_list("pk", flat=True):
        claims[pk] = replace(claims[pk], ruling=Ruling.REJECTED)
    derived = Claim.objects.filter(task__session=session, kind=ClaimKind.DERIVED)
    for row in derived.prefetch_related("rests_on"):  # an input is older than what it goes into
        inputs = tuple(claims[one.pk] for one in row.rests_on.all())
        claims[row.pk] = replace(claims[row.pk], inputs=inputs)
    return claims


def sentence_value(row: Sentence, claims: Mapping[int, values.Claim]) -> values.Sentence:
    basis = tuple(claims[claim.pk] for claim in row.claims.all())
    passing, givens = Passing(row.passing), tuple(row.givens)
    return values.Sentence(row.text, basis, passing, givens, row.row, row.column)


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


def draft_of(task: Task, before: Round | None = None) -> values.Draft:
    """A round that met a cap has stored a part of its result, and is run again from `before` it."""
    others = ~Q(round=before) if before else Q()
    read = tuple(reading.passage for reading in task.readings.filter(others).with_sources())
    claims = _values(task.session_id, _drafted().filter(others, task=task))
    return values.Draft(read, tuple(claims.values()), tuple(task.open_gaps))


def sources_of(session: Session) -> QuerySet[Source]:
    """Those that were read or quoted."""
    read = session.tasks.values("readings__source")
    quoted = Evidence.objects.filter(claim__task__session=session).values("source")
    return Source.objects.filter(Q(pk__in=read) | Q(pk__in=quoted)).defer("text").order_by("pk")


def filtered_in(session: Session) -> QuerySet[Gap]:
    """The passages that the model provider's content filter has refused."""
    return session.gaps.exclude(source=None)


def sources_shown(session: Session, is_owner: bool) -> QuerySet[Source]:
    """Others know of a private document only where it is quoted."""
    sources = sources_of(session)
    if is_owner:
        return sources
    quoted = Evidence.objects.filter(claim__task__session=session).values("source")
    return sources.filter(Q(collection__from_web=True) | Q(pk__in=quoted))


def findings_of(session: Session, pieces: Sequence[Piece], is_owner: bool) -> Findings:
    """For the owner or for anybody else. Neither holds a path on the server."""
    rows = list(_drafted().filter(task__session=session))
    claims = _values(session.pk, rows)
    sentences = list(Sentence.objects.filter(task__session=session).prefetch_related("claims"))
    gaps, folders = list(session.gaps.all()), folders_of(session)
    failures = [gap for gap in gaps if gap.text not in ON_PURPOSE]
    unread = unread_among(failures, session.language, is_owner)
    skipped = [(gap.location, gap.text) for gap in gaps]
    llms = LLMCall.objects.filter(job__session=session).values_list("llm", flat=True).distinct()

    def prose(task: Task, own: Sequence[values.Claim]) -> tuple[values.Sentence, ...]:
        written = (sentence_value(row, claims) for row in sentences if row.task_id == task.pk)
        standing = without_withdrawn(written)
        return (*standing, *upheld(own, standing))

    def section(task: Task) -> Section:
        own = tuple(claims[row.pk] for row in rows if row.task_id == task.pk and not task.skipped)
        finished = task.phase == Phase.SYNTHESIZED
        as_they_stand = tuple(verbatim(claim) for claim in own if claim.usable and claim.relevant)
        return Section(
            topic=task.topic,
            authorities=tuple(task.anchors),
            confidence=task.confidence,
            sentences=prose(task, own) if finished else as_they_stand,
            claims=own,
            error="" if task.skipped else error_shown(task.error, session.language, is_owner),
            standing=task.standing,
            meets_target=meets_target(task.standing, progress_of(threads[task.thread_id], task)),
            finished=finished,
            skipped_by=str(task.skipped_by or "?") if task.skipped else "",
            exploration=None if task.skipped else exploration_of(task, claims),
            debate=None if task.skipped else debate_of(task, claims),
        )

    threads = {thread.pk: thread for thread in threads_of(session)}
    sections = tuple(map(section, session.tasks.select_related("skipped_by")))
    brief = row.value if (row := brief_of(session)) else None
    set_aside = Namesake.objects.filter(thread__session=session).order_by("source")
    unnamed = set_aside.none() if is_owner else set_aside.filter(source__collection__from_web=False)
    named = set_aside.exclude(pk__in=unnamed).values_list("source__title", "subject", "sign")
    return Findings(
        goal=session.goal,
        language=session.language,
        pieces=tuple(pieces),
        sections=sections,
        origins={
            source.pk: _origin(source, folders) for source in sources_shown(session, is_owner)
        },
        unread=tuple((relative_name(location, folders), cause) for location, cause in unread),
        left_out=tuple(left_out_on_purpose(skipped, folders, session.language, is_owner)),
        gaps=tuple(gap.text for gap in gaps if not gap.location),
        documents=LibraryFile.objects.filter(collection__sessions=session, problem="").count(),
        absent_words=tuple(session.absent_words),
        words=brief.words if brief else 0,
        translations=dict(session.translations.values_list("original", "text")),
        llm=", ".join(map(relative_name, llms)),  # a local model may be named by its path
        automatic=tuple(session.checkpoints.values_list("automatic", flat=True)),
        assumptions=brief.assumptions if brief else (),
        unanswered_subjects=unanswered_subjects(brief, {s.topic: s.claims for s in sections})
        if brief
        else (),
        namesakes=tuple({row[:2]: row for row in named}.values()),
        private_namesakes=len(set(unnamed.values_list("source", flat=True))),
        cap=(session.at_cap, getattr(session.caps, session.at_cap)) if session.at_cap else None,
        skills=session.field.skills,
        bounds=session.reach.bounds,
        on_the_web=session.pages_id is not None,
        lacks_general_search=session.web and not session.general_search,
        works=tuple(dict.fromkeys((work.name, work.value) for work in session.works.all())),
    )


def _origin(source: Source, folders: Sequence[str]) -> Origin:
    return Origin(
        relative_name(source.location, folders),
        timezone.localdate(source.read_at),
        source.page_starts,
        source.published,
        source.author,
        SourceKind(source.kind) if source.kind else None,
        Form(source.form),
        source.ocr_pages,
    )
