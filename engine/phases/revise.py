"""Follows up each weakness and challenge with a search, and adds what that finds to the draft."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.drafting import draft_claims
from engine.evidence.gathering import gather
from engine.evidence.retrieval import find
from engine.evidence.statements import points_back
from engine.evidence.survey import Survey, survey, worth_reading
from engine.rules.queries import REMEDY, subject_of, wants_explanation, wants_remedy
from engine.rules.sharing import interleaved
from engine.values import Draft, Passage, Question, StepKind, Weakness


def revise(desk: Desk, question: Question, draft: Draft, weaknesses: Sequence[Weakness]) -> Draft:
    """Only the additions: passages newly read and claims newly made."""
    added, thread = Draft(), question.thread or [question.topic]
    surveyed = cache(partial(survey, desk, [replace(question, topic=topic) for topic in thread]))
    for number, weakness in enumerate(weaknesses, 1):
        position, so_far = f"lead/{number}", draft + added
        if weakness.from_person:
            passages = _for_challenge(desk, position, question, weakness)
            asked = replace(
                question,
                topic=weakness.query,
                anchor=replace(question.anchor, question=weakness.query),
            )
        else:
            passages = _for_critic(desk, position, question, weakness, so_far.read, surveyed())
            asked = question
        passages = passages[: desk.appetite.passages_per_weakness]
        try:
            claims = draft_claims(
                desk, position, asked, passages, so_far, objection=weakness.text
            ).claims
        except BadReply as failure:
            desk.notebook.gap(f"“{weakness.text}” was not followed up. {failure}")
            continue
        added += Draft(tuple(p for p in passages if p not in so_far.read), claims)
        if not any(claim.confirmed for claim in claims):
            _report_nothing_new(desk, weakness)
    return added


def _for_challenge(
    desk: Desk, position: str, question: Question, challenge: Weakness
) -> list[Passage]:
    """Those already read count too: a person may be pointing at what the draft passed over."""
    query = _query(question, challenge)
    return interleaved(
        [hit.passage for hit in find(desk.search, desk.ranker, position, one, question.authority)]
        for one in (query, *gather(desk, position, query, question))
    )


def _for_critic(
    desk: Desk,
    position: str,
    question: Question,
    weakness: Weakness,
    read: Sequence[Passage],
    surveyed: Survey,
) -> list[Passage]:
    shares, reserve = surveyed.shares, surveyed.reserves[question.topic]
    taken = {*read, *(passage for share in shares.values() for passage in share)}
    leads = worth_reading(desk, position, _query(question, weakness), question)
    if not desk.appetite.discerning:
        # A small critic wanders, so its lead only chooses within the documents already read.
        reserve = [p for p in reserve if p.source in {passage.source for passage in read}]
        if wants_explanation(question.topic):  # further off lie special cases, which only confuse
            reserve = [p for p in reserve if any(_follows(p, passage) for passage in read)]
        if wants_remedy(question.topic):
            reserve = [p for p in reserve if REMEDY.search(p.text)]
        leads = [passage for passage in leads if passage in reserve] + reserve
    return [passage for passage in dict.fromkeys(leads) if passage not in taken]


def _follows(later: Passage, earlier: Passage) -> bool:
    same_section = (later.source, later.heading) == (earlier.source, earlier.heading)
    is_next = 0 <= later.start - earlier.end <= len("\n\n")
    return same_section and is_next and not points_back(later.text)


def _query(question: Question, weakness: Weakness) -> str:
    """With the task's subject, which "What about backups?" does not name."""
    return f"{weakness.query} {subject_of(question.topic)}"


def _report_nothing_new(desk: Desk, weakness: Weakness) -> None:
    if weakness.from_person:
        desk.notebook.gap(f"The sources gave nothing new on the challenge “{weakness.text}”")
    else:
        desk.notebook.think(StepKind.OBSERVATION, f"Nothing new on: {weakness.query}")
        desk.notebook.park(weakness.query)
