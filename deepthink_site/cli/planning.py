"""A plan in the terminal: on one screen for approval, in full, and steered while it runs."""

from deepthink_site.cli.files import write_exports
from deepthink_site.cli.output import result, result_json, tell
from engine.errors import BadInput
from engine.plans import Brief, Grade, ThreadPlan
from sessions_app.actions import steering
from sessions_app.actions.accounts import terminal_user
from sessions_app.models import Session
from sessions_app.selectors.access import session_named
from sessions_app.selectors.exports import working_files_of
from sessions_app.selectors.plans import brief_of, estimate_of, plan_of
from sessions_app.selectors.published import as_json as published


def plan(
    session_id: str,
    add: str | None,
    skip: int | None,
    stop: int | None,
    as_json: bool,
    user: str | None,
) -> int:
    person = terminal_user(user)
    session = session_named(person, session_id)
    if (brief := brief_of(session)) is None:
        raise BadInput(f"This session has no plan. See: deepthink --status {session.pk}")
    if (add, skip, stop) == (None, None, None):
        if as_json:
            result_json({"plan": plan_of(brief).model_dump(mode="json")})
        else:
            exports = working_files_of(session)
            result("\n".join(exports[f"research-{part}.md"]() for part in ("brief", "plan")))
        return 0
    if skip is not None:
        steering.skip_task(session, person, skip)
    if stop is not None:
        steering.stop_thread(session, person, stop)
    if add is not None and steering.add_task(session, person, add) is None:
        tell("The plan has no room for that task, so it is parked for a follow-up.", "yellow")
    session.refresh_from_db()
    write_exports(session)
    if as_json:
        result_json(published(session))
    tell(f"Done. Go on with: deepthink --resume {session.pk}")
    return 0


def describe_plan(session: Session) -> None:
    planned = plan_of(session.brief)
    _describe_brief(planned.brief)
    for thread in planned.threads:
        _describe_thread(thread)
    likely = [risk for risk in planned.risks if risk.likelihood is not Grade.LOW]
    risks = ", ".join(f"{risk.label} ({risk.likelihood})" for risk in likely)
    tell(risks or "none is likely", label="Risks: ")
    tell(f"{estimate_of(session.brief, planned)}; at most {planned.rounds} rounds.", label="Cost: ")
    for number, one in enumerate(planned.brief.clarifications, 1):
        outcome = f"Answered: {one.answer}" if one.answer else f"Assumed: {one.assumption}"
        tell(f"{one.question} {outcome}", label=f"Question {number}: ")


def _describe_brief(brief: Brief) -> None:
    parts = {
        "Question": [brief.question],
        "Subjects": [f"{subject.name} ({subject.distinction})" for subject in brief.subjects],
        "In scope": brief.in_scope,
        "Out of scope": brief.out_of_scope,
        "Givens": brief.givens,
        "Criteria": brief.criteria,
    }
    for label, lines in parts.items():
        if lines:
            tell("; ".join(lines), label=f"{label}: ")


def _describe_thread(thread: ThreadPlan) -> None:
    about = f"{thread.aspect} ({thread.kind}, priority {thread.priority}, {thread.rounds} rounds)"
    tell(about, "bold", label="Thread: ")
    for task in thread.tasks:
        tell(f"  - {task.topic} (target: {task.target})")
    for one in thread.stages:
        plan = one.skipped_because or f"{one.rounds} in {', '.join(one.source_types)}"
        cut = f" ({one.cut} cut, to keep within the session's rounds)" if one.cut else ""
        tell(f"    {one.stage}: {plan}{cut}", "dim")
    tell(f"    It is {thread.complexity}. {thread.rationale}", "dim")
