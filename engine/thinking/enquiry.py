"""A small search of its own, for a branch or an expert."""

from collections.abc import Sequence
from dataclasses import replace

from engine.desk import Desk
from engine.evidence.drafting.extraction import draft_claims
from engine.evidence.searching.survey import worth_reading
from engine.text.terms import coverage
from engine.values import Claim, Draft, Question


def enquire(
    desk: Desk, position: str, question: Question, query: str, known: Draft, about: str = ""
) -> Draft:
    """The additions. With `about`, only from passages that name it."""
    anchor = replace(question.anchor, question=query)
    asked = replace(
        question, goal=query, topic=query, anchor=anchor, context=() if about else question.context
    )
    found = worth_reading(desk, position, query, asked, lenient=True)
    fitting = [
        p
        for p in found
        if p not in known.read and (not about or coverage(about, p.in_context) > 0.5)
    ]
    chosen = fitting[: max(desk.appetite.passages_per_weakness, 2 * bool(about))]
    return draft_claims(desk, position, asked, chosen, known, is_wide=bool(about))


def keyed(claims: Sequence[Claim], most: int) -> dict[str, Claim]:
    """The confirmed ones, under keys for an LLM to cite."""
    usable = list({claim.text: claim for claim in claims if claim.usable}.values())
    return {f"F{number}": claim for number, claim in enumerate(usable[:most], 1)}
