"""A task's part in any round after its first: it starts from what the last one left open."""

from collections.abc import Sequence
from dataclasses import replace

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.drafting.extraction import draft_claims
from engine.evidence.drafting.gaps import gaps_in, reworded
from engine.evidence.searching.gathering import gather_on_claims
from engine.evidence.searching.survey import worth_reading
from engine.evidence.verifying.crosscheck import corroborate
from engine.overlap import SEARCHES_AT_ONCE, overlap
from engine.rules.convergence import answering
from engine.rules.levels import at_least
from engine.rules.sharing import interleaved
from engine.rules.verdicts import level
from engine.values import Draft, Passage, Question, Round, Stage, StepKind, Strategy


def explore(desk: Desk, position: str, question: Question, draft: Draft, this: Round) -> Draft:
    """The whole draft, with what the round adds."""
    answered = answering(draft.claims)
    queries = list(draft.gaps)
    if not answered or (this.opens_stage and this.stage is not Stage.VERIFY):
        queries.append(question.topic)
    if queries:
        passages = _unread(desk, position, question, draft, queries, this)
        draft = _drafted_further(desk, position, question, draft, passages, this)
    if this.stage is Stage.VERIFY and this.opens_stage:
        return draft  # the cross-check, which comes next, seeks the same sources
    weak = [
        claim
        for claim in answered
        if not claim.assessment.conflicts and not at_least(level(claim.assessment), question.target)
    ]
    gather_on_claims(desk, f"backing/{position}", question, weak)
    return corroborate(desk, f"backing/{position}", draft, weak[: desk.appetite.passages], this)


def _unread(
    desk: Desk, position: str, question: Question, draft: Draft, queries: Sequence[str], this: Round
) -> list[Passage]:
    rewords = this.strategy is Strategy.REWORD
    if rewords:
        queries = reworded(desk, position, question, queries)
    desk.notebook.think(StepKind.REASONING, f"Looking for: {' '.join(queries)}")

    def look(number: int, query: str) -> list[Passage]:
        types = () if rewords else this.source_types
        found = worth_reading(desk, f"{position}/{number}", query, question, types, rewords)
        return [passage for passage in found if passage not in draft.read]

    return interleaved(overlap(look, queries, SEARCHES_AT_ONCE))[: desk.appetite.later_passages]


def _drafted_further(
    desk: Desk,
    position: str,
    question: Question,
    draft: Draft,
    passages: Sequence[Passage],
    this: Round,
) -> Draft:
    try:
        added = draft_claims(desk, position, question, passages, draft, stage=this.stage)
    except BadReply as failure:
        desk.notebook.gap(f"The {this.stage} round drew no claims for “{question.topic}” {failure}")
        return draft
    draft += added
    follows_critique = this.stage is Stage.VERIFY and this.opens_stage  # which may have closed one
    if not answering(added.claims) and not follows_critique:
        return draft
    return replace(draft, gaps=gaps_in(desk, position, question, draft))
