"""Puts a plan together from a brief, its tasks, and whatever the LLM proposed for them."""

from collections.abc import Sequence

from engine.errors import BadPlan
from engine.plans import Brief, Plan, Remit, SubQuestion, ThreadPlan
from engine.rules.planning import budget, gate, stages
from engine.rules.planning.risks import risks_of
from engine.rules.planning.threads import Grouping, Sketch


def plan_for(
    brief: Brief,
    tasks: Sequence[SubQuestion],
    proposed: Sequence[Sketch],
    remit: Remit,
    parallel: bool = True,
) -> Plan:
    """It passes the gate whatever is `proposed`, but an incomplete brief is refused."""
    if problems := gate.brief_problems(brief, tasks):
        raise BadPlan(problems)
    grouping = Grouping(tasks, brief.names, remit.language, parallel)
    sketches = grouping(proposed)
    threads = budget.budgeted(
        [thread_for(sketch, rank, brief, remit) for rank, sketch in enumerate(sketches, 1)],
        remit.depth,
    )
    difficulties = [budget.difficulty_of(one.text, brief, one.difficulty) for one in sketches]
    return Plan(
        brief=brief,
        threads=threads,
        risks=risks_of(brief, threads, difficulties, remit.language),
        repairs=tuple(grouping.repairs),
    )


def thread_for(sketch: Sketch, priority: int, brief: Brief, remit: Remit) -> ThreadPlan:
    """Without its rounds, which depend on the other threads."""
    kind = sketch.kind
    if kind not in remit.kinds:
        kind = stages.kind_for(f"{sketch.text} {brief.question}", remit.kinds)
    entities = len(sketch.subjects)
    difficulty = budget.difficulty_of(sketch.text, brief, sketch.difficulty)
    return ThreadPlan(
        tasks=sketch.tasks,
        subjects=sketch.subjects,
        aspect=sketch.aspect,
        kind=kind,
        priority=priority,
        complexity=budget.complexity_of(entities, difficulty),
        rationale=budget.rationale(entities, difficulty, remit.language),
        stages=stages.stage_plans(sketch.assigned, kind, remit),
    )
