"""Stores a plan, and starts its threads once it is approved. Call these with the session locked."""

from dataclasses import asdict

from django.utils import timezone

from engine import plans
from engine.errors import BadPlan
from engine.rules.planning import gate
from engine.rules.planning.estimate import Equipment
from sessions_app.actions.rounds import call_first_rounds
from sessions_app.models import Brief, Session, Thread
from sessions_app.selectors.plans import branching_in, plan_of, remit_of


def save_plan(session: Session, plan: plans.Plan, equipment: Equipment | None = None) -> None:
    """Replaces a plan that nobody has approved yet. Without `equipment`, that stays as it was."""
    session.tasks.all().delete()
    session.threads.all().delete()
    columns = plan.brief.model_dump(exclude={"subjects", "clarifications"})
    columns |= {"repairs": plan.repairs} | ({"equipment": asdict(equipment)} if equipment else {})
    brief, _ = Brief.objects.update_or_create(session=session, defaults=columns)
    parts = (
        (brief.subjects, plan.brief.subjects),
        (brief.clarifications, plan.brief.clarifications),
        (brief.risks, plan.risks),
    )
    for rows, values in parts:
        rows.all().delete()
        for value in values:
            rows.create(**value.model_dump())
    for thread in plan.threads:
        save_thread(brief, thread)


def save_thread(brief: Brief, planned: plans.ThreadPlan) -> Thread:
    thread = brief.session.threads.create(
        round_budget=planned.rounds, **planned.model_dump(exclude={"tasks", "subjects", "stages"})
    )
    for stage in planned.stages:
        thread.stages.create(**stage.model_dump())
    save_new_tasks(brief, thread, planned)
    return thread


def save_new_tasks(brief: Brief, thread: Thread, planned: plans.ThreadPlan) -> None:
    thread.subjects.set(brief.subjects.filter(name__in=planned.subjects))
    for task in planned.tasks[thread.tasks.count() :]:
        thread.tasks.create(session=brief.session, **task.model_dump())


def approve_plan(session: Session) -> None:
    """Every approval comes through here, and so through the gate."""
    brief = Brief.objects.get(session=session)
    plan = plan_of(brief)
    if problems := gate.problems(plan, remit_of(session)):
        raise BadPlan(problems)
    brief.approved_at = timezone.now()
    brief.save(update_fields=["approved_at"])
    for thread in session.threads.all():
        call_first_rounds(thread)
    session.tasks.filter(topic__in=branching_in(brief, plan)).update(branches_out=True)
