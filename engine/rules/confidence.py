"""A task's confidence. docs/how-it-works.md states the formula for users."""

from collections.abc import Sequence
from statistics import fmean

from engine.evidence.terms import coverage
from engine.rules.queries import subject_of
from engine.values import Claim, Ruling, Verdict

_CLAIMS_FOR_AN_ANSWER = 3
_ONE_SOURCE = 0.85


def task_confidence(topic: str, claims: Sequence[Claim]) -> float:
    usable = [claim for claim in claims if claim.usable]
    if not usable:
        return 0.0
    quotes = [evidence.quote for claim in usable for evidence in claim.judgement.evidence]
    said = " ".join([*(claim.text for claim in usable), *(quote.in_context for quote in quotes)])
    disputed = sum(
        claim.judgement.verdict is Verdict.DISPUTED and claim.ruling is not Ruling.REJECTED
        for claim in claims
    )
    support = fmean(claim.judgement.confidence for claim in usable)
    breadth = min(1.0, len(usable) / _CLAIMS_FOR_AN_ANSWER)
    independence = 1.0 if len({quote.source for quote in quotes}) > 1 else _ONE_SOURCE
    agreement = len(usable) / (len(usable) + disputed)
    return round(
        support * breadth * coverage(subject_of(topic), said) * independence * agreement, 2
    )
