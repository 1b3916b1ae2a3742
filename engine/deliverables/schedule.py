"""A study plan. The LLM proposes its stages, and code counts the weeks and names the resources."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from pydantic import BaseModel

from engine.deliverables import say
from engine.deliverables.kinds import Slot
from engine.deliverables.material import Material
from engine.deliverables.proposals import MAX_CHARACTERS, Grounds, grounds
from engine.deliverables.values import Piece, label, note, notes, table
from engine.deliverables.wishes import hours_a_week_in, weeks_in
from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.drafting.claims import kind_of
from engine.evidence.writing.gate import verbatim
from engine.values import Claim, ClaimKind, Passing, Sentence

_USUAL_WEEKS, _USUAL_HOURS = 12, 8
_MOST_STAGES, _MOST_RESOURCES = 10, 3
_COLUMNS = ("weeks", "hours", "topic", "resources", "exercise", "milestone")


class _Proposed(BaseModel):
    topic: str
    weeks: int
    rests_on: list[str]
    exercise: str
    milestone: str


class _Reply(BaseModel):
    stages: list[_Proposed]


@dataclass(frozen=True)
class _Stage:
    share: int
    topic: Sentence
    exercise: Sentence
    milestone: Sentence


def schedule(desk: Desk, slot: Slot, material: Material) -> list[Piece]:
    language, told = desk.ask.language, f"{material.goal} {material.question}"
    asked_weeks, asked_hours = weeks_in(told), hours_a_week_in(told)
    weeks, hours = asked_weeks or _USUAL_WEEKS, asked_hours or _USUAL_HOURS
    stages = (_proposed(desk, material, weeks, hours) or _by_task(material, language))[:weeks]
    if not stages:
        return []
    spans = _spans([stage.share for stage in stages], weeks)
    rows = (
        [
            [label("–".join(dict.fromkeys([str(start + 1), str(end)])))],
            [label(f"{(end - start) * hours:g}")],
            [stage.topic],
            _resources(stage.topic.claims),
            [stage.exercise],
            [stage.milestone],
        ]
        for stage, (start, end) in zip(stages, spans, strict=True)
    )
    remarks = [
        say(language, "pace", weeks=weeks, hours=f"{hours:g}", total=f"{weeks * hours:g}"),
        *[say(language, "assumed_weeks")] * (not asked_weeks),
        *[say(language, "assumed_hours")] * (not asked_hours),
        say(language, "checked_resources"),
    ]
    heads = (say(language, name) for name in _COLUMNS)
    return [table(slot.heading(language), heads, rows), *notes(note(" ".join(remarks)))]


def _spans(shares: Sequence[int], weeks: int) -> list[tuple[int, int]]:
    """Together they fill the weeks exactly, and each gets one at least."""
    ends = [0]
    for number, so_far in enumerate(accumulate(shares), 1):
        due = math.ceil(weeks * so_far / sum(shares))
        ends.append(min(max(due, ends[-1] + 1), weeks - len(shares) + number))
    return list(pairwise(ends))


def _proposed(desk: Desk, material: Material, weeks: int, hours: float) -> list[_Stage]:
    given = grounds(desk, material)
    if not (given.facts and desk.appetite.discerning):
        return []
    sizes = {name: {"maxLength": MAX_CHARACTERS} for name in ("topic", "exercise", "milestone")}
    hints = {**given.hints, **sizes, "stages": {"minItems": 1, "maxItems": _MOST_STAGES}}
    try:
        reply = desk.ask("stages", _Reply, hints, grounds=given, weeks=weeks, hours=hours)
    except BadReply as failure:
        desk.notebook.gap(f"The plan follows the research questions. {failure}")
        return []
    stages = (_stage(one, given, desk.ask.language) for one in reply.stages[:_MOST_STAGES])
    return list(filter(None, stages))


def _stage(proposed: _Proposed, given: Grounds, language: str) -> _Stage | None:
    topic, exercise, milestone = (
        given.proposal(text, proposed.rests_on, may_name=True)
        for text in (proposed.topic, proposed.exercise, proposed.milestone)
    )
    if not topic:
        return None
    usual = _usual(topic, language)
    return _Stage(
        min(max(1, proposed.weeks), 1000),
        topic,
        exercise or usual.exercise,
        milestone or usual.milestone,
    )


def _by_task(material: Material, language: str) -> list[_Stage]:
    return [
        _usual(Sentence(topic, tuple(claims[:_MOST_RESOURCES]), Passing.PROPOSED), language)
        for topic, claims in material.sections.items()
        if claims
    ]


def _usual(topic: Sentence, language: str) -> _Stage:
    exercise, milestone = (
        replace(topic, text=say(language, f"usual_{name}", topic=topic.text))
        for name in ("exercise", "milestone")
    )
    return _Stage(1, topic, exercise, milestone)


def _resources(claims: Sequence[Claim]) -> list[Sentence]:
    """Never the LLM's own: a work that a confirmed claim names, or a source by its own title."""
    works = [verbatim(claim) for claim in claims if kind_of(claim.text) is ClaimKind.REFERENCE]
    read = {
        quote.title: label(quote.title, claim)
        for claim in reversed(claims)
        for quote in claim.support[:1]
        if kind_of(claim.text) is not ClaimKind.REFERENCE
    }
    return [*works, *reversed(read.values())][:_MOST_RESOURCES]
