"""For each kind of job: load its inputs, call its phase, and return how to save the result."""

from collections.abc import Callable, Sequence
from functools import partial

from domains.catalog import domain
from engine.desk import Desk
from engine.evidence.retrieval import find
from engine.phases.anchor import anchor
from engine.phases.answer import absent_words, answer
from engine.phases.audit import audit
from engine.phases.brief import brief
from engine.phases.critique import critique
from engine.phases.generate import generate
from engine.phases.revise import revise
from engine.phases.synthesize import synthesize
from engine.phases.verify import settle, verify
from engine.pipeline import Gate, Work
from engine.rules.relevance import WordRanker
from engine.values import Claim, Depth, Phase, StepKind
from sessions_app.actions import findings, references
from sessions_app.actions.library import refresh
from sessions_app.actions.reports import save_report, write_report
from sessions_app.jobs.recording import RecordingNotebook
from sessions_app.models import Job, Session, Task
from sessions_app.selectors.audits import references_by_claim
from sessions_app.selectors.findings import claims_of, draft_of, weaknesses_of
from sessions_app.wiring import desk_for, page_reader

Save = Callable[[], None]

_FIRST_LOOK = 3


def perform(job: Job, notebook: RecordingNotebook) -> Save:
    desk, work = desk_for(job, notebook), Work(job.kind)
    if job.task:
        return _TASK_WORK[work](desk, job.task)
    session = job.session
    if work is Work.GATHER:
        return _gather(notebook, session)
    if work is Work.INDEX:
        return _index(desk, notebook, session)
    if work is Work.PLAN:
        return _plan(desk, session)
    return partial(write_report, session) if session.is_audit else _report(desk, session)


def _gather(notebook: RecordingNotebook, session: Session) -> Save:
    references.fetch_references(
        session, page_reader(), partial(notebook.progress, "Opening its links")
    )
    _refresh_library(notebook, session)
    return partial(references.match_references, session)


def _refresh_library(notebook: RecordingNotebook, session: Session) -> None:
    for collection in session.collections.all():
        refresh(collection, partial(notebook.progress, f"Indexing {collection}"))
        for file in collection.files.exclude(problem=""):
            notebook.gap(file.problem, file.location)
        if collection.path and not collection.files.exists():
            notebook.gap("it holds no PDF, HTML, Markdown, text, DOCX or code", collection.path)


def _index(desk: Desk, notebook: RecordingNotebook, session: Session) -> Save:
    _refresh_library(notebook, session)
    # Something to read at once, while a model may still have to be downloaded.
    for found in find(desk.search, WordRanker(), "first-look", session.goal, "")[:_FIRST_LOOK]:
        passage = found.passage
        notebook.think(StepKind.OBSERVATION, f"Found in {passage.place}: {passage.excerpt}")
    return lambda: None


def _plan(desk: Desk, session: Session) -> Save:
    sent_back = session.checkpoints.filter(kind=Gate.PLAN).last()
    earlier = tuple(session.tasks.values_list("topic", flat=True))
    feedback = sent_back.feedback if sent_back else ""
    result = brief(desk, session.goal, Depth(session.depth), earlier, feedback)
    return partial(findings.save_brief, session, result)


def _anchor(desk: Desk, task: Task) -> Save:
    session = task.session
    result = anchor(desk, session.goal, task.topic, domain(session.domain), session.subject)
    return partial(findings.save_anchor, task, result)


def _generate(desk: Desk, task: Task) -> Save:
    return partial(findings.save_draft, task, generate(desk, task.question), Phase.GENERATED)


def _critique(desk: Desk, task: Task) -> Save:
    return partial(findings.save_critique, task, critique(desk, task.question, claims_of(task)))


def _revise(desk: Desk, task: Task) -> Save:
    added = revise(desk, task.question, draft_of(task), weaknesses_of(task))
    return partial(findings.save_draft, task, added, Phase.CRITIQUED)


def _verify(desk: Desk, task: Task) -> Save:
    draft = draft_of(task)
    return partial(findings.save_verdicts, task, _changed(draft.claims, verify(desk, draft)))


def _synthesize(desk: Desk, task: Task) -> Save:
    draft = draft_of(task)
    claims = settle(desk, draft)
    prose = synthesize(desk, task.question, claims)
    return partial(findings.save_conclusion, task, _changed(draft.claims, claims), prose)


def _audit(desk: Desk, task: Task) -> Save:
    claims = audit(desk, claims_of(task), references_by_claim(task))
    return partial(findings.save_verdicts, task, claims)


def _changed(before: Sequence[Claim], after: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in after if claim not in before]


def _report(desk: Desk, session: Session) -> Save:
    sections = {t.topic: claims_of(t) for t in session.tasks.filter(phase=Phase.SYNTHESIZED)}
    sentences = answer(desk, session.goal, session.subject, sections)
    absent, by_task = absent_words(desk, session.goal), not desk.appetite.discerning
    return partial(save_report, session, sentences, absent, by_task)


_TASK_WORK: dict[Work, Callable[[Desk, Task], Save]] = {
    Work.ANCHOR: _anchor,
    Work.GENERATE: _generate,
    Work.CRITIQUE: _critique,
    Work.REVISE: _revise,
    Work.VERIFY: _verify,
    Work.SYNTHESIZE: _synthesize,
    Work.AUDIT: _audit,
}
