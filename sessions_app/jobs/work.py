"""For each kind of job: load its inputs, call its phase, and return how to save the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.deliverables.answer import absent_words
from engine.deliverables.kinds import DEFAULT
from engine.deliverables.values import sentences_of
from engine.desk import Desk
from engine.evidence.searching.namesakes import WithoutNamesakes
from engine.phases.anchor import anchor
from engine.phases.audit import audit
from engine.phases.branch import explore
from engine.phases.brief import brief
from engine.phases.compose import compose, compose_unaided
from engine.phases.council import council
from engine.phases.critique import cycle
from engine.phases.generate import generate
from engine.phases.identify import identify
from engine.phases.plan import plan
from engine.phases.synthesize import synthesize
from engine.phases.verify import salvage, settle, verify
from engine.pipeline import Work
from engine.report.translations import translations
from engine.revising import Ask
from engine.revising.by_hand import by_hand
from engine.revising.by_instruction import by_instruction
from engine.revising.questions import reply
from engine.rules.convergence import Change
from engine.values import Depth, Namesake, Phase
from sessions_app import configuration
from sessions_app.actions import findings, references, thinking
from sessions_app.actions.library import refresh
from sessions_app.actions.pages import note_gap
from sessions_app.actions.plans import save_plan
from sessions_app.actions.reports import save_report, save_translations, write_report
from sessions_app.actions.reworks import save_rework
from sessions_app.jobs.meter import Meter
from sessions_app.jobs.recording import RecordingNotebook
from sessions_app.models import Job, Rework, Round, Session, Task, Thread
from sessions_app.selectors.audits import references_by_claim
from sessions_app.selectors.findings import claims_of, draft_of, filtered_in
from sessions_app.selectors.library import notices_on_pages, skipped_in
from sessions_app.selectors.plans import earlier_of, question_of, remit_of
from sessions_app.selectors.reports import material_of, pieces_now, stored_evidence, untranslated
from sessions_app.selectors.thinking import mind_of
from sessions_app.web.access import web_access
from sessions_app.wiring import desk_for, search_for

Save = Callable[[], None]

_FIRST_LOOK = 3


def perform(job: Job, notebook: RecordingNotebook, meter: Meter) -> Save:
    desk, work, session = desk_for(job, notebook, meter), Work(job.kind), job.session
    if job.thread:
        return _generate(desk, job.thread.rounds.get(task=None, turn=job.turn), meter)
    if job.task:
        desk = _on_subject(desk, job.task.thread)
        if work is Work.VERIFY:
            return _verify(desk, job.task, job.task.rounds.filter(turn=job.turn).first())
        if work in (Work.CRITIQUE, Work.REVISE):
            return _cycle(desk, notebook, job.task)
        return _TASK_WORK[work](desk, job.task)
    if work is Work.GATHER:
        return _gather(notebook, session)
    if work is Work.INDEX:
        return _index(desk, notebook, session)
    if work is Work.PLAN:
        return _plan(desk, session)
    if work is Work.REWORK:
        return _rework(desk, session.reworks.get(number=job.turn))
    if work is Work.SALVAGE:
        return _salvage(desk, session, may_judge=not meter.llm_judges)
    return partial(write_report, session) if session.is_audit else _report(desk, session)


def _on_subject(desk: Desk, thread: Thread, namesakes: list[Namesake] | None = None) -> Desk:
    subjects = [subject.value for subject in thread.subjects.all()]
    set_aside = namesakes or [namesake.value for namesake in thread.namesakes.all()]
    return replace(desk, search=WithoutNamesakes(desk.search, subjects, set_aside))


def _gather(notebook: RecordingNotebook, session: Session) -> Save:
    references.fetch_references(
        session, web_access(session), partial(notebook.progress, "Opening its links")
    )
    _refresh_library(notebook, session)
    return partial(references.match_references, session)


def _refresh_library(notebook: RecordingNotebook, session: Session) -> None:
    for collection in session.collections.filter(from_web=False):
        # A collection is often named after a file.
        progress = partial(notebook.progress, f"Indexing {collection}", shared_text="Indexing")
        refresh(collection, progress)
        for location, cause in skipped_in(collection):
            notebook.gap(cause, location)
        if collection.path and not collection.files.exists():
            notebook.gap("it holds no document, table or code", collection.path)
    # An audit's links have been opened by now, and a follow-up has its forerunner's pages.
    for location, notice in notices_on_pages(session):
        note_gap(notebook.job, location, notice)


def _index(desk: Desk, notebook: RecordingNotebook, session: Session) -> Save:
    _refresh_library(notebook, session)
    search = search_for(notebook, web_access(session))
    search.read_supplied()
    # Something to read at once, while a model may still have to be downloaded.
    for passage in desk.search.search("first-look", session.goal, _FIRST_LOOK):
        notebook.observe(f"Found in {passage.place}: {passage.excerpt}", [passage])
    search.await_vectors()
    return lambda: None


def _plan(desk: Desk, session: Session) -> Save:
    remit, earlier = remit_of(session), earlier_of(session)
    result = plan(desk, *brief(desk, session.goal, remit, earlier), remit, earlier.feedback)
    return partial(save_plan, session, result, configuration.current().equipment)


def _anchor(desk: Desk, task: Task) -> Save:
    session = task.session
    result = anchor(desk, question_of(task), session.brief.authority)
    return partial(findings.save_anchor, task, result)


def _generate(desk: Desk, this: Round, meter: Meter) -> Save:
    thread = this.thread
    tasks = {question_of(task): task for task in thread.tasks.alive().exclude(phase=Phase.PENDING)}
    before = {question: draft_of(task, before=this) for question, task in tasks.items()}
    subjects = [] if this.turn else [subject.value for subject in thread.subjects.all()]
    namesakes = identify(desk, subjects, [question.topic for question in tasks])
    served = {q: None if tasks[q].phase == Phase.ANCHORED else before[q] for q in tasks}
    after = generate(_on_subject(desk, thread, namesakes), served, this.value)

    def save() -> None:
        findings.save_namesakes(thread, namesakes)
        changes = {question.id: Change(before[question], after[question]) for question in tasks}
        findings.save_round(this, changes, whole=not meter.refused)

    return save


def _branch(desk: Desk, task: Task) -> Save:
    explored = explore(desk, question_of(task), task.session.brief.value)
    return partial(thinking.save_exploration, task, draft_of(task), explored)


def _cycle(desk: Desk, notebook: RecordingNotebook, task: Task) -> Save:
    draft, mind = draft_of(task), mind_of(task, notebook.job)
    if notebook.job.kind == Work.REVISE and not mind.challenges:
        return partial(findings.reach, task, Phase.CRITIQUED)
    desk = replace(desk, notebook=replace(notebook, cycle=mind.turn + 1))
    outcome = cycle(desk, question_of(task), draft, mind, Depth(task.session.depth))
    return partial(thinking.save_cycle, notebook.job, task, draft, outcome)


def _council(desk: Desk, task: Task) -> Save:
    draft, question = draft_of(task), question_of(task)
    debate, added = council(desk, question, draft, Depth(task.session.depth))
    after = draft + added
    if task.phase == Phase.VERIFIED:  # its claims must be checked before a person sees them
        after = verify(desk, question, after, None)
    return partial(thinking.save_debate, task, Change(draft, after), debate)


def _verify(desk: Desk, task: Task, this: Round | None) -> Save:
    draft = draft_of(task)
    verified = verify(desk, question_of(task), draft, this.value if this else None)
    return partial(findings.save_verification, task, Change(draft, verified), this)


def _synthesize(desk: Desk, task: Task) -> Save:
    draft = draft_of(task)
    settled = replace(draft, claims=tuple(settle(desk, draft)))
    prose = synthesize(desk, question_of(task), settled.claims)
    return partial(findings.save_conclusion, task, Change(draft, settled), prose)


def _audit(desk: Desk, task: Task) -> Save:
    claims = audit(desk, claims_of(task), references_by_claim(task))
    return partial(findings.save_verdicts, task, claims, Phase.VERIFIED)


def _report(desk: Desk, session: Session) -> Save:
    material = material_of(session)
    pieces = compose(desk, material)
    # Any other goal also has words for what it wants handed over.
    # No search finds a filtered passage, which may well hold a word.
    can_tell = material.brief.deliverable == DEFAULT and not filtered_in(session).exists()
    absent = absent_words(desk, session.goal) if can_tell else []
    translated = translations(desk, untranslated(session))

    def save() -> None:
        save_translations(session, translated)
        save_report(session, pieces, absent)

    return save


def _rework(desk: Desk, rework: Rework) -> Save:
    session = rework.session
    material = replace(material_of(session), written=pieces_now(session))
    if rework.kind == Ask.QUESTION:
        outcome = reply(desk, material, stored_evidence(session), rework.text)
    elif rework.kind == Ask.INSTRUCTION:
        outcome = by_instruction(desk, material, rework.text)
    else:
        outcome = by_hand(desk, material, session.report, rework.text)
    new = (c for s in sentences_of(outcome.pieces) for c in s.claims if c.id is None)
    translated = translations(desk, (quote for c in new if not c.formula for quote in c.support))

    def save() -> None:
        save_translations(session, translated)
        save_rework(rework, outcome)

    return save


def _salvage(desk: Desk, session: Session, may_judge: bool) -> Save:
    """The report at a cap. It asks the LLM nothing, but a local judge costs no tokens."""
    changes: dict[Task, Change] = {}
    for task in session.tasks.filter(skipped=False):
        draft = draft_of(task)
        claims = salvage(_on_subject(desk, task.thread), draft) if may_judge else draft.claims
        changes[task] = Change(draft, replace(draft, claims=tuple(claims)))
    drafted = {task.topic: change.after.claims for task, change in changes.items()}
    pieces = compose_unaided(desk, material_of(session, drafted))

    def save() -> None:
        for task, change in changes.items():
            task.refresh_from_db()
            findings.save_verdicts(task, change.reassessed, Phase(task.phase))
        save_report(session, pieces, ())

    return save


_TASK_WORK: dict[Work, Callable[[Desk, Task], Save]] = {
    Work.ANCHOR: _anchor,
    Work.BRANCH: _branch,
    Work.COUNCIL: _council,
    Work.SYNTHESIZE: _synthesize,
    Work.AUDIT: _audit,
}
