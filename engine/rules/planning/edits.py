"""A person's changes to a plan. Code works out what follows from them, and repairs nothing."""

from collections.abc import Collection, Sequence
from typing import Any

from pydantic import ValidationError

from engine.errors import BadPlan, Problem
from engine.plans import (
    MAX_ROUNDS,
    MAX_TASKS_PER_THREAD,
    MAX_THREADS,
    Brief,
    Plan,
    Remit,
    SubQuestion,
    ThreadPlan,
)
from engine.rules.planning import budget, gate, say, stages
from engine.rules.planning.assembly import plan_for, thread_for
from engine.rules.planning.briefing import named_in
from engine.rules.planning.threads import MAX_ASPECT_CHARACTERS, Sketch, aspect_of, numbered
from engine.rules.planning.topics import sub_question


def edited(before: Plan, document: Any, remit: Remit) -> Plan:
    """`document` is the plan's JSON, changed. Raises `BadPlan`, with a message for each field."""
    try:
        after = Plan.model_validate(document)
    except ValidationError as error:
        found = [Problem(".".join(map(str, e["loc"])), f"{e['msg']}.") for e in error.errors()]
        raise BadPlan(found) from error
    was = {thread.tasks: thread for thread in before.threads}
    by_aspect = {thread.aspect: thread for thread in before.threads}
    threads = [
        _following(_as_needed(thread), was.get(thread.tasks, by_aspect.get(thread.aspect)), remit)
        for thread in after.threads
    ]
    plan = after.but(threads=budget.budgeted(threads, remit.depth), repairs=before.repairs)
    if problems := gate.problems(plan, remit):
        raise BadPlan(problems)
    return plan


def with_topics(before: Plan, topics: Sequence[str], remit: Remit) -> Plan:
    """For an edit that lists only the tasks: those that stay keep their threads."""
    known = {task.topic: task for task in before.tasks}
    tasks = [known.get(topic) or sub_question(topic, remit.depth) for topic in topics]
    sketches = [
        Sketch(tuple(task for task in thread.tasks if task in tasks), thread.aspect, thread.kind)
        for thread in before.threads
    ]
    plan = plan_for(before.brief, tasks, sketches, remit)
    was = {thread.aspect: thread for thread in before.threads}
    threads = [_as_set(thread, was.get(thread.aspect)) for thread in plan.threads]
    if not gate.problems(kept := plan.but(threads=budget.budgeted(threads, remit.depth)), remit):
        return kept
    if problems := gate.problems(plan, remit):
        raise BadPlan(problems)
    return plan


def new_thread(
    tasks: Sequence[SubQuestion], brief: Brief, beside: Sequence[ThreadPlan], remit: Remit
) -> ThreadPlan:
    """With the lowest priority, and without rounds."""
    text = " ".join(task.topic for task in tasks)
    aspect = aspect_of(tasks, brief.names) or text[:MAX_ASPECT_CHARACTERS]
    sketch = Sketch(
        tuple(tasks),
        aspect=numbered(aspect, [thread.aspect for thread in beside]),
        subjects=named_in(text, brief.names) or brief.names,
        assigned=stages.usual(tasks),
    )
    return thread_for(sketch, min(len(beside) + 1, MAX_THREADS), brief, remit)


def with_task(
    plan: Plan, task: SubQuestion, searching: Collection[int], spare_rounds: int, remit: Remit
) -> Plan:
    """For an approved plan, in which nothing else changes. Raises `BadPlan` where it cannot go.

    It gets a thread of its own or, failing that, joins one that is still `searching`, by index.
    """
    thread = new_thread([task], plan.brief, plan.threads, remit)
    left = MAX_ROUNDS - plan.rounds + spare_rounds
    options = [(*plan.threads, *budget.budgeted([thread], remit.depth, left))]
    for index, host in enumerate(plan.threads):
        if index in searching and len(host.tasks) < MAX_TASKS_PER_THREAD:
            subjects = tuple(dict.fromkeys([*host.subjects, *thread.subjects]))
            joined = host.but(tasks=(*host.tasks, task), subjects=subjects)
            options.append((*plan.threads[:index], joined, *plan.threads[index + 1 :]))
    # A kind that has left the table since does not make the approved threads wrong.
    refusals = [
        [p for p in gate.problems(plan.but(threads=o), remit, spare_rounds) if p.name != "kind"]
        for o in options
    ]
    if [] not in refusals:
        raise BadPlan(refusals[0])
    return plan.but(threads=options[refusals.index([])])


def _as_set(thread: ThreadPlan, was: ThreadPlan | None) -> ThreadPlan:
    """With the settings that it had before its tasks changed."""
    return _as_needed(was.but(tasks=thread.tasks, subjects=thread.subjects)) if was else thread


def _as_needed(thread: ThreadPlan) -> ThreadPlan:
    """A stage that code skipped runs once a task needs it. A person's own reason is kept."""
    needed = stages.required(thread.tasks)
    return thread.but(
        stages=tuple(
            one.but(skipped_because="")
            if one.stage in needed and one.skipped_because in say.all_of(f"skip_{one.stage}")
            else one
            for one in thread.stages
        )
    )


def _following(thread: ThreadPlan, was: ThreadPlan | None, remit: Remit) -> ThreadPlan:
    """Source types that are some kind's usual ones follow the thread's own kind."""
    if was and thread.complexity is not was.complexity and thread.rationale == was.rationale:
        thread = thread.but(rationale=say(remit.language, "by_hand"))
    if thread.kind not in remit.kinds:
        return thread
    table = remit.kinds[thread.kind].source_types
    return thread.but(
        stages=tuple(
            one.but(source_types=table[one.stage])
            if any(one.source_types == k.source_types[one.stage] for k in remit.kinds.values())
            else one
            for one in thread.stages
        )
    )
