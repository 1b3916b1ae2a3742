"""Gives a second look to every claim that its own passage has not settled."""

from collections.abc import Sequence
from dataclasses import replace

from engine.desk import Desk
from engine.errors import Outage
from engine.evidence.terms import coverage
from engine.ports import Case
from engine.values import Claim, Draft, Passage, Ruling, StepKind, Verdict

_OTHER_PASSAGES = 2


def verify(desk: Desk, draft: Draft) -> list[Claim]:
    claims = _judge_unchecked(desk, draft.claims)
    # A claim whose key was invented stays unverified: we make no citation on its behalf.
    open_claims = [c for c in claims if c.cited and c.judgement.verdict is Verdict.UNVERIFIED]
    elsewhere = {c: _elsewhere(desk, n, c, draft.read) for n, c in enumerate(open_claims, 1)}
    cases = {claim: Case(claim.text, others) for claim, others in elsewhere.items() if others}
    second = dict(zip(cases, desk.judge.judge("elsewhere", list(cases.values())), strict=True))
    # Another passage that seems to disagree may be about something else, so that does not count.
    second = {
        c: j for c, j in second.items() if j.verdict in (Verdict.CONFIRMED, Verdict.UNCHECKED)
    }
    verified = [replace(claim, judgement=second.get(claim, claim.judgement)) for claim in claims]
    if verified:
        confirmed = sum(claim.confirmed for claim in verified)
        desk.notebook.think(StepKind.OBSERVATION, f"{confirmed} of {len(verified)} claims hold.")
    return verified


def settle(desk: Desk, claims: Sequence[Claim]) -> list[Claim]:
    """The last look before the conclusion. A judge that is still down pauses the session."""
    settled = _judge_unchecked(desk, claims)
    if causes := [claim.judgement.reason for claim in settled if claim.judgement.outage]:
        raise Outage(causes[0])
    return settled


def _judge_unchecked(desk: Desk, claims: Sequence[Claim]) -> list[Claim]:
    """Judges what a person has edited, and what the judge failed on earlier."""
    waiting = [
        claim
        for claim in claims
        if claim.judgement.verdict is Verdict.UNCHECKED and claim.ruling is not Ruling.REJECTED
    ]
    cases = [Case(claim.text, _own(desk, n, claim)) for n, claim in enumerate(waiting, 1)]
    judged = dict(zip(waiting, desk.judge.judge("unchecked", cases), strict=True))
    return [replace(claim, judgement=judged.get(claim, claim.judgement)) for claim in claims]


def _own(desk: Desk, number: int, claim: Claim) -> tuple[Passage, ...]:
    """An edit may rest on something other than the passage that the draft cited."""
    hits = desk.search.search(f"unchecked/{number}", claim.text, 1)
    return tuple(dict.fromkeys([claim.cited, *hits] if claim.cited else hits))


def _elsewhere(
    desk: Desk, number: int, claim: Claim, read: Sequence[Passage]
) -> tuple[Passage, ...]:
    hits = desk.search.search(f"elsewhere/{number}", claim.text, _OTHER_PASSAGES + 1)
    others = [passage for passage in dict.fromkeys([*read, *hits]) if passage != claim.cited]
    others.sort(key=lambda passage: -coverage(claim.text, passage.text))
    return tuple(others[:_OTHER_PASSAGES])
