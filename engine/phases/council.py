"""Simulated experts search, open apart and rebut one another. Evidence decides, and no vote."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from engine.ask import Hints
from engine.deliverables.proposals import is_grounded
from engine.desk import Desk
from engine.domain import Expert
from engine.errors import BadReply, Outage
from engine.evidence.guards.prose import invention
from engine.evidence.verifying.checking import check
from engine.language import is_chinese
from engine.overlap import overlap
from engine.ports import Case
from engine.rules.queries import could_answer, subject_of
from engine.rules.stopping import SEARCHES
from engine.text.sentences import sentences
from engine.text.statements import as_claim, says_the_same
from engine.text.terms import coverage, keywords
from engine.thinking.enquiry import enquire, keyed
from engine.thinking.values import Debate, Disagreement, Position
from engine.values import (
    Claim,
    Depth,
    Draft,
    Passing,
    Question,
    Sentence,
    Stance,
    StepKind,
    Verdict,
)

_MAX_CHARACTERS = 300
_CLOSE = 0.75
_SHORT = {"maxLength": _MAX_CHARACTERS}


class _Opening(BaseModel):
    answer: str
    rests_on: list[str]


class _Rebuttal(BaseModel):
    rebuttal: str


class _Dispute(BaseModel):
    point: str
    settled_by: str


class _Minutes(BaseModel):
    agreements: list[str]
    disagreements: list[_Dispute]


def council(desk: Desk, question: Question, draft: Draft, depth: Depth) -> tuple[Debate, Draft]:
    """With what the experts' searches add to the draft."""
    experts = desk.domain.experts if desk.appetite.discerning else desk.domain.experts[:2]
    width, searches = desk.appetite.calls_at_once, max(1, SEARCHES[depth] // len(experts))
    seats = [_Seat(desk, number, expert, question) for number, expert in enumerate(experts, 1)]
    found = overlap(lambda _, seat: seat.search(draft, searches), seats, width)
    added = sum(found, Draft())
    added = replace(added, claims=tuple({claim.text: claim for claim in added.claims}.values()))
    own = dict(zip(seats, found, strict=True))
    opened = overlap(lambda _, seat: seat.open([*own[seat].claims, *draft.claims]), seats, width)
    positions = {seat: position for seat, position in zip(seats, opened, strict=True) if position}
    if not positions:
        desk.notebook.think(StepKind.OBSERVATION, "The council found nothing to argue from.")
        return Debate(), added
    cited = [claim for position in positions.values() for claim in position.claims]
    pool = [*cited, *added.claims, *draft.claims]
    rebutted = overlap(lambda _, seat: seat.rebut(positions, pool), positions, width)
    judged = _judged(desk, [position for position in rebutted if position.opening], pool)
    silent = [position for position in rebutted if not position.opening]
    debate = _moderated(desk, question, judged, pool) if len(judged) > 1 else Debate()
    return replace(debate, positions=(*judged, *silent)), added


class _Seat:
    def __init__(self, desk: Desk, number: int, expert: Expert, question: Question) -> None:
        self._name = expert.called(desk.ask.language)
        self._desk, self._position = desk.on_branch(self._name), f"expert-{number}"
        self._expert, self._question = expert, question
        self._step: int | None = None

    def search(self, draft: Draft, searches: int) -> Draft:
        topic, added = self._question.topic, Draft()
        angle = (is_chinese(topic) and self._expert.looks_for_zh) or self._expert.looks_for
        for number in range(searches):
            query, position = f"{subject_of(topic)} {angle}", f"{self._position}/{number}"
            try:
                added += enquire(self._desk, position, self._question, query, draft + added)
            except BadReply as failure:
                self._desk.notebook.gap(f"The council's {self._name} drew no claims. {failure}")
        if self._desk.appetite.discerning:
            return added
        # Its angle may have led a small model off the question. It can still argue from that.
        fitting = (
            replace(c, relevant=c.relevant and could_answer(topic, c.text)) for c in added.claims
        )
        return replace(added, claims=tuple(fitting))

    def open(self, claims: Sequence[Claim]) -> Position | None:
        """From its own findings and the draft, and blind to the other experts."""
        if not (facts := keyed(claims, self._desk.appetite.claims_in_answer)):
            return None
        hints: Hints = {
            "answer": _SHORT,
            "rests_on": {"maxItems": 3},
            "rests_on[]": {"enum": list(facts)},
        }
        try:
            reply = self._desk.ask(
                f"opening/{self._position}", _Opening, hints, **self._shown(facts)
            )
        except BadReply as failure:
            self._desk.notebook.gap(f"The council's {self._name} took no position. {failure}")
            return None
        basis = tuple(claim for key, claim in facts.items() if key in reply.rests_on)
        opening = self._grounded(reply.answer, facts)
        if not opening and self._desk.appetite.discerning:
            text = f"{self._name} gave no position that the evidence could be checked against."
            self._desk.notebook.think(StepKind.OBSERVATION, text)
            return Position(self._name, "")
        # A small model can pick a fact, but seldom word a view of its own.
        opening = opening or (basis or [*facts.values()])[0].text
        self._step = self._desk.notebook.think(
            StepKind.HYPOTHESIS, f"{self._name} opens: {opening}"
        )
        return Position(self._name, opening, basis)

    def rebut(self, positions: Mapping["_Seat", Position], claims: Sequence[Claim]) -> Position:
        own = positions[self]
        others = {seat: one for seat, one in positions.items() if seat is not self and one.opening}
        if not others:
            return own
        facts = keyed(claims, self._desk.appetite.claims_in_answer)
        shown = self._shown(facts) | {"own": own, "others": others.values()}
        try:
            reply = self._desk.ask(
                f"rebuttal/{self._position}", _Rebuttal, {"rebuttal": _SHORT}, **shown
            )
        except BadReply as failure:
            self._desk.notebook.gap(f"The council's {self._name} made no rebuttal. {failure}")
            return own
        names = " ".join(position.expert for position in positions.values())
        # A small model's reply ends where it opens a quotation, since that closes the JSON string.
        said = reply.rebuttal if self._desk.appetite.discerning else _finished(reply.rebuttal)
        if rebuttal := self._grounded(said, facts, names):
            notebook = self._desk.notebook.after(*(seat._step for seat in others))
            notebook.think(StepKind.CRITIQUE, f"{self._name} replies: {rebuttal}")
        return replace(own, rebuttal=rebuttal)

    def _shown(self, facts: Mapping[str, Claim]) -> dict[str, Any]:
        return {"expert": self._expert, "question": self._question.topic, "claims": facts}

    def _grounded(self, text: str, facts: Mapping[str, Claim], names: str = "") -> str:
        """Away from the words of the facts, a small model only makes things up."""
        known = " ".join([self._question.topic, names, *facts, *(c.text for c in facts.values())])
        strays = not self._desk.appetite.discerning and coverage(text, known) < _CLOSE
        return "" if strays else _grounded(text, known)


def _judged(desk: Desk, positions: Sequence[Position], claims: Sequence[Claim]) -> list[Position]:
    """Each opening against all the evidence, so that one expert's source can refute the rest."""
    usable = [claim for claim in claims if claim.usable]
    quotes = tuple(dict.fromkeys(q for c in usable for q in c.assessment.quotes(Stance.SUPPORTS)))
    cases = {position.opening: Case(position.opening, quotes) for position in positions}
    results = check(desk.judge, "council", list(cases.values()), desk.registry.provenance)
    views = dict(zip(cases, results, strict=True))
    if causes := [view.reason for view in results if view.outage]:
        raise Outage(causes[0])
    judged = []
    for position in positions:
        view = views[position.opening]
        backing = [
            c
            for c in usable
            if any(q.overlaps(own) for q in view.quotes(Stance.SUPPORTS) for own in c.support)
        ]
        claims = tuple(backing) if view.verdict is Verdict.CONFIRMED else position.claims
        judged.append(replace(position, verdict=view.verdict, claims=claims))
        desk.notebook.think(
            StepKind.OBSERVATION,
            f"{position.expert}'s position is {view.verdict}.",
            view.confidence,
        )
    return judged


def _moderated(
    desk: Desk, question: Question, positions: Sequence[Position], claims: Sequence[Claim]
) -> Debate:
    most = 3 if desk.appetite.discerning else 1
    lists = {name: {"maxItems": most} for name in _Minutes.model_fields}
    hints = lists | dict.fromkeys(("agreements[]", "point", "settled_by"), _SHORT)
    try:
        reply = desk.ask(
            "moderator", _Minutes, hints, question=question.topic, positions=positions, most=most
        )
    except BadReply as failure:
        desk.notebook.gap(f"The council's debate was not summed up. {failure}")
        return Debate(tuple(positions))
    said = " ".join([question.topic, *(f"{p.expert} {p.opening} {p.rebuttal}" for p in positions)])
    disputes = [
        Disagreement(point, _proposed(one.settled_by, said, claims))
        for one in reply.disagreements[:most]
        if (point := _grounded(one.point, said)) and not _all_said(point, positions)
    ]
    if not desk.appetite.discerning:
        # A small model makes points up and, asked what would settle one, declares a winner.
        disputes = [
            Disagreement(one.point, "")
            for one in disputes
            if any(_opened_with(one.point, position) for position in positions)
        ]
    contested = [one.point for one in disputes]
    contested += [one.opening for one in positions if one.verdict is Verdict.DISPUTED]
    agreed = (
        text
        for one in reply.agreements[:most]
        if (text := _grounded(one, said))
        and not any(says_the_same(text, other) for other in contested)
        and (desk.appetite.discerning or _all_said(text, positions))
    )
    debate = Debate(tuple(positions), tuple(agreed), tuple(disputes))
    tally = f"agreed: {len(debate.agreements)}; in dispute: {len(debate.disagreements)}"
    desk.notebook.think(StepKind.SYNTHESIS, f"The moderator records the points {tally}.")
    return debate


def _all_said(text: str, positions: Sequence[Position]) -> bool:
    return len(positions) > 1 and all(_opened_with(text, one) for one in positions)


def _opened_with(text: str, position: Position) -> bool:
    return any(says_the_same(text, own) for own in sentences(position.opening))


def _grounded(text: str, known: str) -> str:
    """It goes into the report, so it must not be a way to slip a figure or a name past the gate."""
    text = _uncut(text)
    is_sentence = len(keywords(text)) > 1 and len(text) <= 2 * _MAX_CHARACTERS
    is_sound = is_sentence and not invention(text, known)
    return as_claim(text) if is_sound else ""


def _proposed(text: str, said: str, claims: Sequence[Claim]) -> str:
    """A test that nobody has run may name a number or a technique, but no link or work."""
    if not keywords(text := _uncut(text)):
        return ""
    proposal = Sentence(as_claim(text), tuple(c for c in claims if c.usable), Passing.PROPOSED)
    return proposal.text if is_grounded(proposal, said, may_name=True) else ""


def _uncut(text: str) -> str:
    """The schema cuts a reply off at its greatest length."""
    return _finished(text) if len(text) == _MAX_CHARACTERS else text


def _finished(text: str) -> str:
    return text if text.rstrip().endswith(tuple(".!?。！？")) else " ".join(sentences(text)[:-1])
