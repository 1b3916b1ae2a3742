"""Sharpens the goal into sub-questions, and names what it is about."""

from pydantic import BaseModel

from engine.desk import Desk
from engine.evidence.sentences import one_line
from engine.rules.plan import MAX_TOPIC_CHARACTERS, topics_for
from engine.values import Brief, Depth, StepKind


class _Reply(BaseModel):
    questions: list[str]
    product_or_organisation: str


def brief(
    desk: Desk, goal: str, depth: Depth, sent_back: tuple[str, ...] = (), feedback: str = ""
) -> Brief:
    """`sent_back` are the topics of a plan that a person refused, and `feedback` says why."""
    count = desk.appetite.tasks[depth]
    hints = {
        "questions": {"minItems": count, "maxItems": count},
        "questions[]": {"maxLength": MAX_TOPIC_CHARACTERS},
        "product_or_organisation": {"maxLength": 80},
    }
    reply = desk.ask(
        "brief",
        _Reply,
        hints,
        goal=goal,
        count=count,
        sent_back=sent_back,
        feedback=feedback,
    )
    subject = one_line(reply.product_or_organisation)[:80]
    trusted = desk.appetite.discerning or bool(feedback)  # feedback may change the subject
    topics = topics_for(goal, subject, reply.questions, count, trusted)
    desk.notebook.think(StepKind.REASONING, f"The goal splits into: {' '.join(topics)}")
    return Brief(subject, topics)
