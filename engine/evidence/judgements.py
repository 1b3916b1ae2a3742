"""Advice and conclusions, which no source states. Each names the claims that it rests on."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.ask import Hints
from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.guards import invention
from engine.evidence.statements import as_claim, says_the_same
from engine.evidence.terms import terms
from engine.values import Claim, Passing, Sentence

_MOST = 2
_MAX_CHARACTERS = 400


class _Judgement(BaseModel):
    text: str
    rests_on: list[str]


class _Reply(BaseModel):
    judgements: list[_Judgement]


def judgements(desk: Desk, question: str, claims: Sequence[Claim]) -> list[Sentence]:
    keyed = {f"F{number}": claim for number, claim in enumerate(claims, 1)}
    hints: Hints = {
        "judgements": {"maxItems": _MOST},
        "text": {"maxLength": _MAX_CHARACTERS},
        "rests_on": {"minItems": 1, "maxItems": 4},
        "rests_on[]": {"enum": list(keyed)},
    }
    try:
        reply = desk.ask("judgement", _Reply, hints, question=question, claims=keyed, most=_MOST)
    except BadReply as failure:
        desk.notebook.gap(f"No judgement was drawn from the findings. {failure}")
        return []
    proposed = {
        as_claim(one.text): tuple(claim for key, claim in keyed.items() if key in one.rests_on)
        for one in reply.judgements[:_MOST]
    }
    return [
        Sentence(text, basis, Passing.EXEMPT)
        for text, basis in proposed.items()
        if _is_grounded(text, basis, question)
    ]


def _is_grounded(text: str, basis: Sequence[Claim], question: str) -> bool:
    """The label must not become a way round the gate for a figure, a name or a mere restatement."""
    facts = " ".join(claim.text for claim in basis)
    return (
        len(text) <= _MAX_CHARACTERS
        and bool(terms(text) & terms(facts))
        and not invention(text, f"{facts} {question}")
        and not any(says_the_same(text, claim.text) for claim in basis)
    )
