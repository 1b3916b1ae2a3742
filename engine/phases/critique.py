"""A harsh reviewer names what is wrong with the draft."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.sentences import one_line
from engine.evidence.terms import keywords
from engine.values import Claim, Question, StepKind, Weakness


class _Objection(BaseModel):
    problem: str
    question: str


class _Reply(BaseModel):
    weaknesses: list[_Objection]


def critique(desk: Desk, question: Question, claims: Sequence[Claim]) -> list[Weakness]:
    if not claims:
        return []
    most = desk.appetite.weaknesses
    hints = {
        "weaknesses": {"minItems": 1, "maxItems": most},
        "problem": {"maxLength": 300},
        "question": {"maxLength": 200},
    }
    try:
        reply = desk.ask("critique", _Reply, hints, topic=question.topic, claims=claims, most=most)
    except BadReply as failure:
        desk.notebook.gap(f"The draft was not critiqued. {failure}")
        return []
    weaknesses = [
        Weakness(one_line(found.problem)[:600], one_line(found.question or found.problem)[:400])
        for found in reply.weaknesses[:most]
        if keywords(found.problem)
    ]
    for weakness in weaknesses:
        desk.notebook.think(StepKind.CRITIQUE, f"{weakness.text} To check: {weakness.query}")
    return weaknesses
