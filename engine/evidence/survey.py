"""Shares out a thread's reading among its tasks."""

from engine.desk import Desk
from engine.evidence.finding import find
from engine.evidence.terms import terms
from engine.rules.plan import MAX_TOPIC_CHARACTERS, deal
from engine.rules.queries import without_authority
from engine.rules.relevance import bears_on
from engine.values import Passage, Question


def survey(desk: Desk, question: Question) -> dict[str, list[Passage]]:
    """Each topic's passages. Every task works this out itself, so that none waits on another."""
    wishes = {
        topic: worth_reading(desk, f"survey/{number}", topic, question)
        for number, topic in enumerate(question.thread or [question.topic], 1)
    }
    return deal(wishes, desk.appetite.passages)


def worth_reading(
    desk: Desk, position: str, query: str, question: Question
) -> dict[Passage, float]:
    """With their scores, best first. Empty where even the best do not bear on the query."""
    if not terms(query) & terms(question.goal):
        query = f"{query} {question.goal[:MAX_TOPIC_CHARACTERS]}"  # it may have lost its subject
    found = find(desk.search, desk.ranker, position, query, question.authority)
    best = found[: desk.appetite.passages]
    asked = without_authority(query, question.authority)
    if not bears_on(asked, [one.passage.in_context for one in best], [o.relevance for o in best]):
        return {}
    return {one.passage: one.score for one in found if one.score >= desk.appetite.worth_reading}
