"""Shares out a thread's reading among its tasks."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.desk import Desk
from engine.evidence.retrieval import Hit, find
from engine.evidence.terms import terms
from engine.rules.plan import MAX_TOPIC_CHARACTERS, deal
from engine.rules.queries import wants_remedy, without_authority
from engine.rules.relevance import bears_on
from engine.values import Passage, Question

_JUDGED_BY = 4
# Shares of the appetite's bar, for a passage that something vouches for and for one in reserve.
_VOUCHED = 0.25
_RESERVE = 0.5


class Survey(NamedTuple):
    shares: dict[str, list[Passage]]
    """By topic, for the whole thread."""
    reserve: list[Passage]
    """What bears on this task and was dealt to none."""


def survey(desk: Desk, question: Question) -> Survey:
    """Every task works this out for itself, so that none waits on another."""
    bar = desk.appetite.worth_reading
    found = {
        topic: _bearing(desk, f"survey/{number}", topic, question)
        for number, topic in enumerate(question.thread or [question.topic], 1)
    }
    wishes = {topic: _above(bar, hits) for topic, hits in found.items()}
    # A cause and its remedy are told in the same passages, so both tasks read those.
    remedies = {t: list(wishes.pop(t))[: desk.appetite.passages] for t in found if wants_remedy(t)}
    shares = deal(wishes, desk.appetite.passages) | remedies
    dealt = {passage for share in shares.values() for passage in share}
    own = sorted(found[question.topic], key=lambda hit: not hit.vouched)
    return Survey(shares, [p for p in _above(bar * _RESERVE, own) if p not in dealt])


def worth_reading(desk: Desk, position: str, query: str, question: Question) -> list[Passage]:
    return list(_above(desk.appetite.worth_reading, _bearing(desk, position, query, question)))


def _bearing(desk: Desk, position: str, query: str, question: Question) -> list[Hit]:
    """Empty where even the best passages do not bear on the query."""
    if not terms(query) & terms(question.goal):
        query = f"{query} {question.goal[:MAX_TOPIC_CHARACTERS]}"  # it may have lost its subject
    found = find(desk.search, desk.ranker, position, query, question.authority)
    best = found[:_JUDGED_BY]
    texts, relevance = [one.passage.in_context for one in best], [one.relevance for one in best]
    return found if bears_on(without_authority(query, question.authority), texts, relevance) else []


def _above(bar: float, found: Sequence[Hit]) -> dict[Passage, float]:
    return {
        one.passage: one.score
        for one in found
        if one.score >= bar * (_VOUCHED if one.vouched else 1)
    }
