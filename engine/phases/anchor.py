"""Ties a task to a named authority, so that it is never an open "what is X"."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.desk import Desk
from engine.evidence.sentences import one_line
from engine.evidence.terms import coverage, keywords
from engine.rules.planning.topics import distinct_topics
from engine.values import Anchor, Domain, StepKind

_GENERIC = {"docs", "documentation", "documents", "manual", "official"}
_QUESTION_WORDS = """
are can could did do does how in is should under was were what when where which who why will would
"""


class _Reply(BaseModel):
    authorities: list[str]
    queries: list[str]


def anchor(desk: Desk, goal: str, topic: str, domain: Domain, subject: str) -> Anchor:
    hits = desk.search.search("authorities", f"{topic} {goal}", 8)
    titles = list(dict.fromkeys(hit.title for hit in hits))
    proposed, queries = [domain.authority_template.format(subject=subject)], tuple[str, ...]()
    if desk.appetite.discerning:
        hints = {"authorities": {"minItems": 1, "maxItems": 2}, "queries": {"maxItems": 2}}
        reply = desk.ask("anchor", _Reply, hints, goal=goal, topic=topic, titles=titles)
        proposed, queries = reply.authorities[:2], distinct_topics(reply.queries, 2)
    authorities = _grounded(proposed, " ".join([goal, *(h.in_context for h in hits)]), titles)
    question = domain.anchor_template.format(
        authority=" and ".join(authorities), question=_mid_sentence(topic)
    )
    desk.notebook.think(StepKind.REASONING, question)
    return Anchor(authorities, question, queries)


def _grounded(proposed: Sequence[str], known: str, titles: Sequence[str]) -> tuple[str, ...]:
    """The authorities that the goal or the documents name or, failing that, the best document."""
    named = [one_line(name)[:120] for name in proposed if _is_named(name, known)]
    return tuple(named) or (f"“{titles[0]}”" if titles else "the documents in your library",)


def _is_named(name: str, known: str) -> bool:
    telling = " ".join(word for word in keywords(name) if word not in _GENERIC)
    return "://" not in name and coverage(telling, known) >= 0.5


def _mid_sentence(topic: str) -> str:
    is_plain_word = topic.partition(" ")[0].lower() in _QUESTION_WORDS.split()
    return topic[0].lower() + topic[1:] if is_plain_word else topic
