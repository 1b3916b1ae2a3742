"""A task's confidence. docs/how-it-works.md states the formula for users."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from engine.evidence.terms import coverage, keywords
from engine.language import is_chinese
from engine.rules.queries import subject_of, without_authority
from engine.values import Claim, Ruling, Verdict

_BREADTH = {1: 0.7, 2: 0.85}
_ONE_SOURCE = 0.85


def task_confidence(topic: str, claims: Sequence[Claim], authority: str = "") -> float:
    usable = [claim for claim in claims if claim.usable]
    if not usable:
        return 0.0
    quotes = [evidence.quote for claim in usable for evidence in claim.judgement.evidence]
    said = " ".join([*(claim.text for claim in usable), *(quote.in_context for quote in quotes)])
    disputed = sum(
        claim.judgement.verdict is Verdict.DISPUTED and claim.ruling is not Ruling.REJECTED
        for claim in claims
    )
    asked = subject_of(without_authority(topic, authority))
    support = fmean(claim.judgement.confidence for claim in usable)
    breadth = _BREADTH.get(len(usable), 1.0)
    independence = 1.0 if len({quote.source for quote in quotes}) > 1 else _ONE_SOURCE
    agreement = len(usable) / (len(usable) + disputed)
    return round(support * breadth * sqrt(_covered(asked, said)) * independence * agreement, 2)


def _covered(asked: str, said: str) -> float:
    if not is_chinese(asked):
        return coverage(asked, said)
    # Half of a question's character pairs straddle two words, and no answer holds those.
    characters = set("".join(keywords(asked)))
    return len(characters & set(said.lower())) / max(1, len(characters))
