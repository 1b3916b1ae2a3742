"""Which stages a thread runs, and on which types of source."""

import re
from collections.abc import Iterable, Mapping

from engine.plans import Need, Remit, ResearchKind, StagePlan, SubQuestion
from engine.rules.planning import say
from engine.text.sentences import one_line
from engine.text.terms import coverage, keywords
from engine.values import Stage

_REQUIRED = {
    Need.FACTS: {Stage.SURVEY, Stage.VERIFY},
    Need.DATA: {Stage.EXTRACT},
    Need.VIEWS: {Stage.DIVERSIFY},
    Need.OPEN: set(Stage),
}
_VAGUE_WORDS = """
all any anything appropriate available decided determined different etc everything general
information internet many materials misc miscellaneous multiple na none online other others relevant
resources several some source sources tba tbc tbd todo unknown varied various web
confirmed later page pages site sites website websites 网站 网页 种网 类网 关网 他网
其他 其它 各种 各类 多种 待定 相关 来源 资料 种来 种资 类来 类资 关来 关资 他来 他资
"""
_VAGUE = set(_VAGUE_WORDS.split())


def required(tasks: Iterable[SubQuestion]) -> frozenset[Stage]:
    return frozenset(stage for task in tasks for stage in _REQUIRED[task.need])


def usual(tasks: Iterable[SubQuestion]) -> frozenset[Stage]:
    """A thread surveys and verifies too, unless another does so for the same subject and aspect."""
    return required(tasks) | _REQUIRED[Need.FACTS]


def is_vague(source_type: str) -> bool:
    """True for "various", "TBD" and whatever else names nothing that could be searched."""
    return not set(keywords(re.sub(r"[./]", "", source_type))) - _VAGUE


def listed(typed: str) -> tuple[str, ...]:
    return tuple(filter(None, map(one_line, re.split(r"[,;，；、\n]", typed))))


def kind_for(text: str, kinds: Mapping[str, ResearchKind]) -> str:
    def signs(name: str) -> int:
        return sum(coverage(cue, text) == 1 for cue in kinds[name].cues)

    return max(kinds, key=signs)


def stage_plans(assigned: frozenset[Stage], kind: str, remit: Remit) -> tuple[StagePlan, ...]:
    return tuple(
        StagePlan(
            stage=stage,
            source_types=remit.kinds[kind].source_types[stage],
            skipped_because="" if stage in assigned else say(remit.language, f"skip_{stage}"),
        )
        for stage in Stage
    )
