"""A task's confidence. docs/verification.md states the formula for users."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from engine.language import is_chinese
from engine.rules.queries import subject_of, without_authority
from engine.rules.verdicts import level
from engine.text.terms import coverage, keywords
from engine.values import Claim, Level, Verdict

_BREADTH = {1: 0.7, 2: 0.85}
_ONE_PRIMARY, _ONE = 0.9, 0.8
_LEAST_COVERED = 0.25  # a relevant claim may answer in quite other words


def task_confidence(topic: str, claims: Sequence[Claim], authority: str = "") -> float:
    usable = [claim for claim in claims if claim.usable and claim.relevant]
    if not usable:
        return 0.0
    quotes = [quote for claim in usable for quote in claim.support]
    said = " ".join([*(claim.text for claim in usable), *(quote.in_context for quote in quotes)])
    disputed = sum(
        c.assessment.verdict is Verdict.DISPUTED and c.relevant and not c.rejected for c in claims
    )
    asked = subject_of(without_authority(topic, authority))
    support = fmean(claim.assessment.confidence for claim in usable)
    breadth = _BREADTH.get(len(usable), 1.0)
    independence = fmean(map(_independence, usable))
    agreement = len(usable) / (len(usable) + disputed)
    covered = max(_covered(asked, said), _LEAST_COVERED)
    return round(support * breadth * sqrt(covered) * independence * agreement, 2)


def _independence(claim: Claim) -> float:
    several = len({quote.source for quote in claim.support}) > 1
    return 1.0 if several else _ONE_PRIMARY if level(claim.assessment) is Level.VERIFIED else _ONE


def _covered(asked: str, said: str) -> float:
    if not is_chinese(asked):
        return coverage(asked, said)
    # Half of a question's character pairs straddle two words, and no answer holds those.
    characters = set("".join(keywords(asked)))
    return len(characters & set(said.lower())) / max(1, len(characters))
