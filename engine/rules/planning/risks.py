"""What may go wrong with a plan. Each mitigation is something that the product really does."""

from collections.abc import Sequence

from engine.plans import Brief, Complexity, Grade, Need, Risk, RiskKind, ThreadPlan
from engine.rules.planning import say
from engine.rules.planning.budget import FACTORS, Difficulty

_IMPACT = {
    RiskKind.UNAVAILABLE_SOURCES: Grade.HIGH,
    RiskKind.CONTRADICTIONS: Grade.MEDIUM,
    RiskKind.SCOPE_CREEP: Grade.LOW,
    RiskKind.DIMINISHING_RETURNS: Grade.LOW,
    RiskKind.MISTAKEN_IDENTITY: Grade.HIGH,
}


def risks_of(
    brief: Brief, threads: Sequence[ThreadPlan], difficulties: Sequence[Difficulty], language: str
) -> tuple[Risk, ...]:
    needs = [task.need for thread in threads for task in thread.tasks]
    signs = {
        RiskKind.UNAVAILABLE_SOURCES: max(
            FACTORS["sources"].index(difficulty["sources"]) for difficulty in difficulties
        ),
        RiskKind.CONTRADICTIONS: len(set(needs) - {Need.FACTS}),
        RiskKind.SCOPE_CREEP: (Need.OPEN in needs) + bool(brief.assumptions),
        RiskKind.DIMINISHING_RETURNS: max(list(Complexity).index(t.complexity) for t in threads),
        RiskKind.MISTAKEN_IDENTITY: sum(bool(subject.namesakes) for subject in brief.subjects),
    }
    return tuple(
        Risk(
            kind=kind,
            likelihood=list(Grade)[min(signs[kind], 2)],
            impact=_IMPACT[kind],
            mitigation=say(language, kind),
        )
        for kind in RiskKind
    )
