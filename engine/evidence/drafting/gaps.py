"""Names what a draft leaves unanswered, which is where the next round starts."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.ask import Hints
from engine.desk import Desk
from engine.errors import BadReply, CapReached
from engine.evidence.guards.prose import invention
from engine.rules.convergence import answering, unanswered
from engine.rules.planning import say
from engine.rules.planning.topics import distinct_topics
from engine.text.terms import terms
from engine.values import Claim, Draft, Question

_MOST_GAPS = 2
_MOST_QUERIES = 3
_MAX_CHARACTERS = 200


class _Review(BaseModel):
    gaps: list[str]
    new_questions: list[str]


class _Rewording(BaseModel):
    queries: list[str]


def gaps_in(desk: Desk, position: str, question: Question, draft: Draft) -> tuple[str, ...]:
    """Empty too for a draft with no answer at all, whose gap is its own question."""
    if not (claims := answering(draft.claims)):
        return ()
    by_code = [
        say(desk.ask.language, "gap_subject", topic=question.topic, name=name)
        for name in unanswered(question.subjects, claims)
    ]
    try:
        named = _named(desk, position, question, claims) if desk.appetite.discerning else []
    except CapReached:
        return draft.gaps
    except BadReply as failure:
        desk.notebook.gap(f"The draft was not reviewed for gaps. {failure}")
        return draft.gaps
    return (*by_code, *named)


def reworded(desk: Desk, position: str, question: Question, tried: Sequence[str]) -> Sequence[str]:
    """Queries in other words than those that have found nothing."""
    if not desk.appetite.discerning:
        return tried
    hints: Hints = {"queries": {"maxItems": _MOST_QUERIES}}
    try:
        reply = desk.ask(f"reword/{position}", _Rewording, hints, topic=question.topic, tried=tried)
    except (BadReply, CapReached):
        return tried
    return distinct_topics([*reply.queries[:_MOST_QUERIES], *tried], len(tried) + _MOST_QUERIES)


def _named(desk: Desk, position: str, question: Question, claims: Sequence[Claim]) -> list[str]:
    shown = claims[: desk.appetite.claims_in_answer]
    hints: Hints = {
        "gaps": {"maxItems": _MOST_GAPS},
        "new_questions": {"maxItems": 1},
        "gaps[]": {"maxLength": _MAX_CHARACTERS},
        "new_questions[]": {"maxLength": _MAX_CHARACTERS},
    }
    reply = desk.ask(
        f"gaps/{position}", _Review, hints, question=question, claims=shown, most=_MOST_GAPS
    )
    known = " ".join([question.goal, question.topic, *(claim.text for claim in claims)])
    for new in _questions(reply.new_questions, known)[:1]:
        desk.notebook.park(new)
    # A gap is printed in the report, so it must not be a way to slip a figure or a name in.
    return [gap for gap in _questions(reply.gaps, known) if not invention(gap, known)][:_MOST_GAPS]


def _questions(proposed: Sequence[str], known: str) -> list[str]:
    distinct = distinct_topics(proposed, len(proposed))
    return [text for text in distinct if text.endswith(("?", "？")) and terms(text) & terms(known)]
