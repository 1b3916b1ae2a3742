"""Checks each claim against its own passage, against other sources, and against its opposition."""

from collections.abc import Sequence
from dataclasses import replace

from engine.desk import Desk
from engine.evidence.drafting.exploring import explore
from engine.evidence.searching.gathering import gather_on_claims
from engine.evidence.verifying.crosscheck import all_judged, cross_check
from engine.evidence.verifying.named_works import check_named_works
from engine.ports import Case
from engine.rules.convergence import answering
from engine.rules.fields import under_rules
from engine.values import Assessment, Claim, Draft, Passage, Question, Round, StepKind, Verdict


def verify(desk: Desk, question: Question, draft: Draft, this: Round | None) -> Draft:
    """A task's share of a verify round. Without one, its claims are checked all the same."""
    if this and (draft.gaps or not this.opens_stage):
        draft = explore(desk.for_round(this), "verify", question, draft, this)
    if this and this.opens_stage:
        unbacked = [c for c in answering(draft.claims) if not c.assessment.cross_checked]
        gather_on_claims(desk.for_round(this), "verify/claims", question, unbacked)
    claims = _checked(desk, draft)
    for claim in (claim for claim in claims if claim not in draft.claims):
        for conflict in claim.assessment.conflicts:
            other = conflict.opposing
            desk.notebook.think(
                StepKind.OBSERVATION,
                f"Sources disagree on “{claim.text}” {other.place} says: “{other.excerpt}”",
            )
    if claims:
        confirmed = sum(claim.confirmed for claim in claims)
        desk.notebook.think(StepKind.OBSERVATION, f"{confirmed} of {len(claims)} claims hold.")
    return replace(draft, claims=tuple(claims))


def settle(desk: Desk, draft: Draft) -> list[Claim]:
    """The last look before the conclusion. A judge that is still down pauses the session."""
    return all_judged(_checked(desk, draft))


def salvage(desk: Desk, draft: Draft) -> list[Claim]:
    """At a cap: a claim whose check cannot be finished stays as it was."""
    pairs = zip(draft.claims, _checked(desk, draft), strict=True)
    return [before if after.assessment.outage else after for before, after in pairs]


def _checked(desk: Desk, draft: Draft) -> list[Claim]:
    judged = cross_check(desk, _judge_unchecked(desk, draft.claims), draft.read)
    rules, provenance = desk.domain.rules, desk.registry.provenance
    return [
        replace(claim, assessment=under_rules(claim, rules, provenance, desk.ask.today))
        for claim in check_named_works(desk, judged)
    ]


def _judge_unchecked(desk: Desk, claims: Sequence[Claim]) -> list[Claim]:
    """Judges what a person has edited, and what the judge failed on earlier."""
    waiting = [c for c in claims if c.assessment.verdict is Verdict.UNCHECKED and not c.rejected]
    cases = {c: Case(c.text, own) for n, c in enumerate(waiting, 1) if (own := _own(desk, n, c))}
    judged = dict(zip(cases, desk.judge.judge("unchecked", list(cases.values())), strict=True))
    judged |= {claim: Assessment(Verdict.UNVERIFIED) for claim in waiting if claim not in cases}
    return [replace(claim, assessment=judged.get(claim, claim.assessment)) for claim in claims]


def _own(desk: Desk, number: int, claim: Claim) -> tuple[Passage, ...]:
    """A person may have edited a claim that cited nothing into one that a passage backs."""
    if claim.cited:
        return (claim.cited,)
    return tuple(desk.search.search(f"unchecked/{number}", claim.text, 1))
