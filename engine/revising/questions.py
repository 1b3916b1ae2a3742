"""Answers a follow-up question from the claims, or else from the passages that were read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.deliverables.answer import answer
from engine.deliverables.material import Material
from engine.deliverables.values import Piece
from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.drafting.extraction import draft_claims
from engine.evidence.verifying.crosscheck import all_judged, cross_check
from engine.phases.compose import with_calculations
from engine.revising import Outcome, say
from engine.rules.relevance import bears_on
from engine.sources.sections import sections_of
from engine.text.terms import coverage
from engine.values import Anchor, Claim, Draft, Passage, Question, Section, Sentence

_BEARS = 0.5


@dataclass(frozen=True)
class _Stored:
    """A search that finds only what the session has read."""

    passages: Sequence[Passage]
    reaches_out: bool = False

    def gather(self, position: str, query: str, language: str, sites: Sequence[str] = ()) -> None:
        pass

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[Passage]:
        shares = {p: coverage(query, p.in_context) for p in self.passages}
        return sorted(filter(shares.get, shares), key=lambda p: -shares[p])[:limit]

    def contents(self, source: int) -> list[Section]:
        return sections_of((p.heading, p.start, p.end) for p in self._between(source, 0, math.inf))

    def section(self, source: int, section: Section) -> list[Passage]:
        return self._between(source, section.start, section.end)

    def around(self, passage: Passage, characters: int) -> list[Passage]:
        return self._between(passage.source, passage.start - characters, passage.end + characters)

    def among(self, source_types: Sequence[str]) -> "_Stored":
        return self

    def _between(self, source: int, start: float, end: float) -> list[Passage]:
        own = (p for p in self.passages if p.source == source and p.start < end and start < p.end)
        return sorted(own, key=lambda passage: passage.start)


def reply(desk: Desk, material: Material, stored: Draft, question: str) -> Outcome:
    desk = replace(desk, search=_Stored(stored.read))
    material = replace(material, brief=material.brief.but(question=question))
    material = with_calculations(desk, material)
    tabled = (figure.claim for ledger in material.ledgers for figure in ledger.figures)
    claims = list(dict.fromkeys([*material.claims, *filter(None, tabled)]))
    found = _answer(desk, material, claims) or _answer(
        desk, material, _reread(desk, stored, question)
    )
    if not found:
        return Outcome(
            message=" ".join([*material.refusals, say(desk.ask.language, "needs_research")])
        )
    return Outcome((Piece("", tuple(found)),), " ".join(material.refusals))


def _answer(desk: Desk, material: Material, claims: Sequence[Claim]) -> list[Sentence]:
    question = material.brief.question
    if not desk.appetite.discerning:  # it would answer with whatever it is shown
        scores = desk.ranker.relevance(question, [claim.text for claim in claims])
        claims = [claim for claim, score in zip(claims, scores, strict=True) if score > _BEARS]
    return answer(desk, material.brief, {question: claims})


def _reread(desk: Desk, stored: Draft, question: str) -> list[Claim]:
    best = desk.search.search("reread", question, desk.appetite.passages // 2)
    texts = [passage.in_context for passage in best]
    if not bears_on(question, texts, desk.ranker.relevance(question, texts)):
        return []
    asked = Question(question, question, Anchor((), question))
    try:
        draft = draft_claims(desk, "reread", asked, best, stored)
    except BadReply:
        return []
    claims = all_judged(cross_check(desk, draft.claims, stored.read))
    return [claim for claim in claims if claim.usable and claim.relevant]
