"""Searches, reads, and drafts claims."""

from engine.desk import Desk
from engine.evidence.drafting import draft_claims
from engine.evidence.portions import few_enough
from engine.evidence.survey import survey, worth_reading
from engine.rules.plan import interleaved
from engine.values import Draft, Question, StepKind


def generate(desk: Desk, question: Question) -> Draft:
    share = survey(desk, question).shares[question.topic]
    extra = [
        worth_reading(desk, f"query/{number}", query, question)
        for number, query in enumerate(question.anchor.queries, 1)
    ]
    passages = interleaved([share, *extra])[: desk.appetite.passages]
    if not desk.appetite.discerning:
        passages = list(few_enough(passages, question.topic))
    if not passages:
        desk.notebook.think(StepKind.OBSERVATION, "No passage bears on this question.")
        return Draft()
    claims = draft_claims(desk, "first", question, passages)
    return Draft(tuple(passages), tuple(claims))
