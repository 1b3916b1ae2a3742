"""Follows up each weakness and challenge with a search, and adds what that finds to the draft."""

from collections.abc import Sequence

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.drafting import draft_claims
from engine.evidence.finding import find
from engine.evidence.survey import survey, worth_reading
from engine.rules.queries import subject_of
from engine.values import Draft, Passage, Question, StepKind, Weakness


def revise(desk: Desk, question: Question, draft: Draft, weaknesses: Sequence[Weakness]) -> Draft:
    """Only the additions: passages newly read and claims newly made."""
    added = Draft()
    dealt = [p for share in survey(desk, question).values() for p in share] if weaknesses else []
    for number, weakness in enumerate(weaknesses, 1):
        so_far = Draft(draft.read + added.read, draft.claims + added.claims)
        try:
            answer = _follow_up(desk, f"lead/{number}", question, so_far, weakness, dealt)
        except BadReply as failure:
            desk.notebook.gap(f"“{weakness.text}” was not followed up. {failure}")
            continue
        added = Draft(added.read + answer.read, added.claims + answer.claims)
        if any(claim.confirmed for claim in answer.claims):
            continue
        if weakness.from_person:
            desk.notebook.gap(f"The documents gave nothing new on the challenge “{weakness.text}”")
        else:
            desk.notebook.think(StepKind.OBSERVATION, f"Nothing new on: {weakness.query}")
    return added


def _follow_up(
    desk: Desk,
    position: str,
    question: Question,
    draft: Draft,
    weakness: Weakness,
    dealt: Sequence[Passage],
) -> Draft:
    passages = _leads(desk, position, question, weakness, [*dealt, *draft.read])
    asked = weakness.query if weakness.from_person else question.anchor.question
    claims = draft_claims(
        desk,
        position,
        asked,
        f"{question.topic} {weakness.query}",
        passages,
        draft.claims,
        weakness.text,
    )
    return Draft(tuple(p for p in passages if p not in draft.read), tuple(claims))


def _leads(
    desk: Desk, position: str, question: Question, weakness: Weakness, taken: Sequence[Passage]
) -> list[Passage]:
    # "What about backups?" names no subject, and a critic may wander off it.
    query = f"{weakness.query} {subject_of(question.topic)}"
    if weakness.from_person:
        # They may be pointing at something in a passage that the draft read and passed over.
        found = [
            one.passage
            for one in find(desk.search, desk.ranker, position, query, question.authority)
        ]
    else:
        found = [p for p in worth_reading(desk, position, query, question) if p not in taken]
    return found[: desk.appetite.passages_per_weakness]
