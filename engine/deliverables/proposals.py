"""Advice, plans and conclusions, which no source states. Each names what it rests on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from engine.ask import Hints
from engine.deliverables.kinds import Slot
from engine.deliverables.material import Material
from engine.deliverables.values import Piece
from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.guards.prose import invention
from engine.text.statements import as_claim, says_the_same
from engine.text.terms import keywords, terms
from engine.values import Claim, Passing, Sentence, StepKind
from engine.works.mentions import mentions_in

MAX_CHARACTERS = 400

_MOST_KEYS = 6
_LINK_OR_TITLE = re.compile(r"(?:\w+://|www\.)\S*[\w/]|(?<=《)[^》]+")


class Proposed(BaseModel):
    text: str
    rests_on: list[str]


class _Reply(BaseModel):
    proposals: list[Proposed]


@dataclass(frozen=True)
class Grounds:
    """What a proposal may rest on, under the keys that the LLM is given."""

    question: str
    facts: Mapping[str, Claim]
    givens: Mapping[str, str]

    @property
    def hints(self) -> Hints:
        return {
            "text": {"maxLength": MAX_CHARACTERS},
            "rests_on": {"minItems": 1, "maxItems": _MOST_KEYS},
            "rests_on[]": {"enum": [*self.facts, *self.givens]},
        }

    def claims(self, keys: Sequence[str]) -> tuple[Claim, ...]:
        return tuple(self.facts[key] for key in dict.fromkeys(keys) if key in self.facts)

    def proposal(self, text: str, keys: Sequence[str], may_name: bool = False) -> Sentence | None:
        keys = keys[:_MOST_KEYS]
        givens = tuple(given for key, given in self.givens.items() if key in keys)
        sentence = Sentence(as_claim(text), self.claims(keys), Passing.PROPOSED, givens)
        return sentence if is_grounded(sentence, self.question, may_name) else None


def grounds(desk: Desk, material: Material, claims: Sequence[Claim] | None = None) -> Grounds:
    shown = (material.claims if claims is None else claims)[: desk.appetite.claims_in_view]
    return Grounds(
        material.question,
        {f"F{number}": claim for number, claim in enumerate(shown, 1)},
        {f"G{number}": said for number, said in enumerate(material.brief.circumstances, 1)},
    )


def is_grounded(proposal: Sentence, question: str, may_name: bool = False) -> bool:
    """The label must not become a way round the gate for a figure, a name or a mere restatement.

    A remedy or an exercise `may_name` a technique or a number, but still no link or work.
    """
    text, facts = proposal.text, " ".join(claim.text for claim in proposal.claims)
    known = " ".join([facts, question, *proposal.givens])
    if not (proposal.claims and keywords(text)) or len(text) > MAX_CHARACTERS:
        return False
    if may_name:
        works = (mention.title or mention.key for mention in mentions_in(text))
        return all(name in known for name in (*works, *_LINK_OR_TITLE.findall(text)))
    return (
        bool(terms(text) & terms(facts))
        and not invention(text, known)
        and not any(says_the_same(text, claim.text) for claim in proposal.claims)
    )


def proposals(desk: Desk, slot: Slot, material: Material, about: str = "") -> list[Piece]:
    """A small model makes none: what it advises does not follow from what it cites."""
    given = grounds(desk, material)
    if not (given.facts and desk.appetite.discerning):
        return []
    hints = {**given.hints, "proposals": {"maxItems": slot.most}}
    ask = f"{about} {slot.ask}".strip()
    try:
        reply = desk.ask("propose", _Reply, hints, grounds=given, ask=ask, slot=slot)
    except BadReply as failure:
        desk.notebook.gap(f"No proposal was drawn from the findings. {failure}")
        return []
    kept: dict[str, Sentence] = {}
    for one in reply.proposals[: slot.most]:
        if sentence := given.proposal(one.text, one.rests_on, slot.may_name):
            kept[sentence.text] = sentence
        elif keywords(one.text):
            desk.notebook.think(StepKind.CRITIQUE, f"This does not rest on the facts: {one.text}")
    return [Piece(slot.heading(desk.ask.language), tuple(kept.values()))] if kept else []
