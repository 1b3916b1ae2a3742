"""Stores a session of any size without running it, for pages to be measured on."""

from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from engine.deliverables.values import Piece
from engine.evidence.writing.gate import verbatim
from engine.pipeline import Gate, Work
from engine.plans import Complexity
from engine.values import ClaimKind, Level, Phase, Stage, Stance, StepKind, Verdict
from sessions_app import configuration, models
from sessions_app.actions.collections import new_collection
from sessions_app.actions.reports import publish
from sessions_app.actions.sessions import new_session
from sessions_app.models import Session, Status, Task
from sessions_app.selectors.findings import claims_of

RUNNING, WAITING, REPORTED = STATES = (
    "running",
    "every claim to review",
    "every claim in the report",
)


@transaction.atomic
def large_session(
    owner: User, state: str, tasks: int = 15, claims: int = 500, steps: int = 5000
) -> Session:
    session = new_session(owner, "How does each part of Lantern behave?", "nowhere", {})
    planned = _plan(session, tasks)
    library = new_collection(owner, "Lantern", primary=True)
    for number in range(claims):
        _claim(planned[number % tasks], library, number)
    _think(session, planned, steps)
    if state == WAITING:
        for task in planned:
            session.checkpoints.create(task=task, kind=Gate.VERIFICATION)
    if state == REPORTED:
        pieces = [Piece(task.topic, tuple(map(verbatim, claims_of(task)))) for task in planned]
        publish(session, pieces, is_revised=False)
    session.status = {WAITING: Status.WAITING, REPORTED: Status.COMPLETED}.get(
        state, Status.RUNNING
    )
    session.last_event = steps
    session.save()
    return session


def _plan(session: Session, tasks: int) -> list[Task]:
    lists = ("in_scope", "out_of_scope", "givens", "criteria", "outline", "repairs")
    models.Brief.objects.create(
        session=session,
        question=session.goal,
        deliverable="answer",
        reader="an engineer",
        words=2000,
        equipment=asdict(configuration.current().equipment),
        approved_at=timezone.now(),
        **{name: [] for name in lists},
    )
    for number in range(tasks):
        if number % 3 == 0:
            thread = session.threads.create(
                aspect=f"Group {number}", kind="technology", complexity=Complexity.SIMPLE
            )
            thread.stages.create(stage=Stage.SURVEY, source_types=["docs"], rounds=1, cut=0)
        topic = f"How does part {number} behave?"
        thread.tasks.create(
            session=session, topic=topic, anchored_question=topic, phase=Phase.VERIFIED
        )
    return list(session.tasks.all())


def _claim(task: Task, library: models.Collection, number: int) -> None:
    text = f"Under setting {number}, Lantern keeps a message on disk until its readers confirm it."
    source = library.sources.create(
        title=f"Page {number}",
        location=f"{number}.md",
        publisher=f"#{number}",
        read_at=timezone.now(),
        text=text,
    )
    claim = task.claims.create(
        text=text,
        kind=ClaimKind.FACT,
        verdict=Verdict.CONFIRMED,
        level=Level.SUPPORTED,
        confidence=0.9,
    )
    claim.evidence.create(
        source=source,
        start=0,
        text=text,
        stance=Stance.SUPPORTS,
        confidence=0.9,
        stage=Stage.SURVEY,
        primary=True,
    )


def _think(session: Session, tasks: list[Task], count: int) -> None:
    job = session.jobs.create(
        kind=Work.GENERATE, state=models.JobState.DONE, queued_at=timezone.now()
    )
    steps = models.Step.objects.bulk_create(
        models.Step(
            job=job,
            task=tasks[number % len(tasks)],
            kind=StepKind.REASONING,
            text=f"Step {number}: the draft says how messages are kept, but not for how long.",
            tokens=20,
        )
        for number in range(count)
    )
    models.Event.objects.bulk_create(
        models.Event(
            session=session, number=number, kind=models.EventKind.STEP, text=step.text, step=step
        )
        for number, step in enumerate(steps, 1)
    )
