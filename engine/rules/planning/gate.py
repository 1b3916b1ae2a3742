"""The plan gate. Nothing runs on a plan that has a problem, whoever wrote it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from engine.deliverables.kinds import KINDS, OUTLINE
from engine.errors import Problem
from engine.plans import (
    FEWEST_WORDS,
    MAX_CLARIFICATIONS,
    MAX_ROUNDS,
    MAX_TASKS,
    MAX_TASKS_PER_THREAD,
    MAX_THREADS,
    MAX_TOPIC_CHARACTERS,
    MOST_WORDS,
    Brief,
    Plan,
    Remit,
    RiskKind,
    StagePlan,
    SubQuestion,
    ThreadPlan,
)
from engine.rules.planning import budget, stages
from engine.rules.planning.threads import collide
from engine.rules.planning.topics import is_report_work, wording
from engine.text.terms import keywords, words
from engine.values import Level, Stage

TARGETS = (Level.SUPPORTED, Level.CORROBORATED, Level.VERIFIED)

_MOST_ITEMS = 30
_LONGEST = {"question": 10_000, "repairs": 1000}
_EMPTY = "This is empty. Fill it in."


def problems(plan: Plan, remit: Remit, spare_rounds: int = 0) -> list[Problem]:
    """`spare_rounds` are those that threads which have stopped did not spend."""
    places = {
        f"threads.{number}.tasks.{place}": task
        for number, thread in enumerate(plan.threads)
        for place, task in enumerate(thread.tasks)
    }
    return list(_oversized(plan.model_dump(mode="json"), "")) or [
        *_brief(plan.brief),
        *_tasks(places, plan.brief),
        *_threads(plan, remit),
        *_cap(plan, spare_rounds),
        *_risks(plan),
    ]


def brief_problems(brief: Brief, tasks: Sequence[SubQuestion]) -> list[Problem]:
    return [*_brief(brief), *_tasks({f"tasks.{n}": task for n, task in enumerate(tasks)}, brief)]


def _oversized(node: Any, field: str, longest: int = MAX_TOPIC_CHARACTERS) -> Iterator[Problem]:
    if isinstance(node, str) and len(node) > longest:
        yield Problem(field, f"This is over the limit of {longest:,} characters. Shorten it.")
    elif isinstance(node, list) and len(node) > _MOST_ITEMS and field != "repairs":
        yield Problem(field, f"This is over the limit of {_MOST_ITEMS} entries.")
    elif isinstance(node, list):
        for number, item in enumerate(node):
            yield from _oversized(item, f"{field}.{number}", longest)
    elif isinstance(node, dict):
        for key, value in node.items():
            yield from _oversized(value, f"{field}.{key}".lstrip("."), _LONGEST.get(key, longest))


def _filled(field: str, **texts: str) -> Iterator[Problem]:
    return (Problem(f"{field}.{name}", _EMPTY) for name, text in texts.items() if not words(text))


def _brief(brief: Brief) -> Iterator[Problem]:
    scope = {"in_scope": " ".join(brief.in_scope), "out_of_scope": " ".join(brief.out_of_scope)}
    yield from _filled("brief", question=brief.question, **scope)
    yield from _commission(brief)
    if not brief.subjects:
        yield Problem("brief.subjects", "Name at least one subject.")
    for number, subject in enumerate(brief.subjects):
        field = f"brief.subjects.{number}"
        yield from _filled(field, name=subject.name, distinction=subject.distinction)
        if subject.name.casefold() in map(str.casefold, brief.names[:number]):
            yield Problem(f"{field}.name", "Another subject has this name. Tell them apart.")
    if len(brief.clarifications) > MAX_CLARIFICATIONS:
        yield Problem("brief.clarifications", f"A brief asks at most {MAX_CLARIFICATIONS}.")
    for number, one in enumerate(brief.clarifications):
        field = f"brief.clarifications.{number}"
        yield from _filled(field, question=one.question, assumption=one.assumption)


def _commission(brief: Brief) -> Iterator[Problem]:
    yield from _filled("brief", reader=brief.reader)
    if brief.deliverable not in KINDS:
        yield Problem("brief.deliverable", f"Choose from: {', '.join(KINDS)}.")
    elif brief.deliverable == OUTLINE and not brief.outline:
        yield Problem("brief.outline", "List your headings, or choose another deliverable.")
    if not FEWEST_WORDS <= brief.words <= MOST_WORDS:
        yield Problem("brief.words", f"Give from {FEWEST_WORDS} to {MOST_WORDS:,} words.")


def _tasks(tasks: Mapping[str, SubQuestion], brief: Brief) -> Iterator[Problem]:
    if not 1 <= len(tasks) <= MAX_TASKS:
        yield Problem("threads", f"A plan needs 1 to {MAX_TASKS} tasks, and this has {len(tasks)}.")
    seen = set()
    for field, task in tasks.items():
        if not keywords(task.topic):
            yield Problem(f"{field}.topic", "This asks nothing. Write a question.")
        elif wording(task.topic) in seen:
            yield Problem(f"{field}.topic", "Another task asks the same.")
        elif is_report_work(task.topic, brief.names):
            yield Problem(
                f"{field}.topic",
                "Comparing and recommending are the report's work. Ask for the facts behind it.",
            )
        seen.add(wording(task.topic))
        if task.target not in TARGETS:
            yield Problem(f"{field}.target", f"Choose from: {', '.join(TARGETS)}.")


def _threads(plan: Plan, remit: Remit) -> Iterator[Problem]:
    if len(plan.threads) > MAX_THREADS:
        yield Problem("threads", f"A plan has at most {MAX_THREADS} threads.")
    for number, thread in enumerate(plan.threads):
        field = f"threads.{number}"
        yield from _thread(field, thread, plan.brief, remit)
        if any(collide(earlier, thread) for earlier in plan.threads[:number]):
            yield Problem(
                f"{field}.aspect",
                "An earlier thread has the same subject, aspect and stage. Give this one its own.",
            )
    for number, name in enumerate(plan.brief.names):
        if name and not any(name in thread.subjects for thread in plan.threads):
            yield Problem(
                f"brief.subjects.{number}.name",
                f"No thread researches “{name}”. Give it to one, or remove it.",
            )


def _thread(field: str, thread: ThreadPlan, brief: Brief, remit: Remit) -> Iterator[Problem]:
    yield from _filled(field, aspect=thread.aspect, rationale=thread.rationale)
    if not 1 <= len(thread.tasks) <= MAX_TASKS_PER_THREAD:
        yield Problem(
            f"{field}.tasks",
            f"A thread has 1 to {MAX_TASKS_PER_THREAD} tasks, and this has {len(thread.tasks)}.",
        )
    if not thread.subjects or not set(thread.subjects) <= set(brief.names):
        yield Problem(
            f"{field}.subjects",
            f"Choose one or more of: {', '.join(brief.names) or 'the subjects'}.",
        )
    if thread.kind not in remit.kinds:
        yield Problem(f"{field}.kind", f"Choose from: {', '.join(remit.kinds)}.")
    if not 1 <= thread.priority <= MAX_THREADS:
        yield Problem(
            f"{field}.priority", f"Give a priority from 1, the highest, to {MAX_THREADS}."
        )
    if [stage.stage for stage in thread.stages] != list(Stage):
        yield Problem(f"{field}.stages", f"List each once, in this order: {', '.join(Stage)}.")
        return
    for number, stage in enumerate(thread.stages):
        yield from _stage(f"{field}.stages.{number}", stage, thread, remit)
    if thread.tasks and thread.assigned and thread.rounds < budget.FEWEST_ROUNDS:
        yield Problem(f"{field}.stages", f"A thread has at least {budget.FEWEST_ROUNDS} rounds.")


def _stage(field: str, stage: StagePlan, thread: ThreadPlan, remit: Remit) -> Iterator[Problem]:
    needing = [task for task in thread.tasks if stage.stage in stages.required([task])]
    if stage.skipped_because and needing:
        yield Problem(
            f"{field}.skipped_because",
            f"“{needing[0].topic}” needs {stage.stage}. Clear this to run it, or change that need.",
        )
    vague = [name for name in stage.source_types if stages.is_vague(name)]
    if not stage.skipped_because and (vague or not stage.source_types):
        refused = f"“{vague[0]}” is not a source type. " if vague else ""
        yield Problem(f"{field}.source_types", f"{refused}Name real ones, such as vendor docs.")
    may_lose = stage.stage in (Stage.EXTRACT, Stage.DIVERSIFY)
    due = budget.due(thread, remit.depth)[stage.stage]
    if stage.rounds + stage.cut != due or not 0 <= stage.cut <= due * may_lose:
        yield Problem(f"{field}.rounds", "Rounds follow from the stages and the complexity.")


def _cap(plan: Plan, spare_rounds: int) -> Iterator[Problem]:
    if (rounds := plan.rounds - spare_rounds) > MAX_ROUNDS:
        yield Problem(
            "threads", f"A session has at most {MAX_ROUNDS} rounds, and this has {rounds}."
        )


def _risks(plan: Plan) -> Iterator[Problem]:
    if sorted(risk.kind for risk in plan.risks) != sorted(RiskKind):
        yield Problem("risks", f"List each of these once: {', '.join(RiskKind)}.")
    for number, risk in enumerate(plan.risks):
        yield from _filled(f"risks.{number}", mitigation=risk.mitigation)
