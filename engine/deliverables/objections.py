"""The one critique that a report's proposals get. Each objection stands beside its proposal."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.ask import Hints
from engine.deliverables.material import Material
from engine.deliverables.proposals import MAX_CHARACTERS, Grounds, grounds
from engine.deliverables.values import Piece, sentences_of
from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.guards.prose import invention
from engine.overlap import overlap
from engine.rules.queries import could_answer
from engine.rules.sharing import even_groups
from engine.text.statements import as_claim
from engine.text.terms import keywords
from engine.values import Passing, Sentence, StepKind

_NONE = "none"
_SHOWN = 600  # characters of a piece of code


class _Objection(BaseModel):
    proposal: str
    objection: str
    fact: str


class _Reply(BaseModel):
    objections: list[_Objection]


def critiqued(desk: Desk, material: Material, pieces: Sequence[Piece]) -> list[Piece]:
    proposed = list(dict.fromkeys(s for s in sentences_of(pieces) if s.is_proposal))
    claims = material.claims
    if not desk.appetite.discerning:  # it can point at a drawback, but not argue
        proposed = proposed[:1]
        own = {claim for one in proposed for claim in one.claims}
        claims = [c for c in claims if could_answer("drawbacks", c.text) and c not in own]
    given = grounds(desk, material, claims)
    if not (proposed and given.facts):
        return list(pieces)
    batches = even_groups(proposed, 2 * desk.appetite.claims_per_paragraph)
    found = overlap(
        lambda number, batch: _objections(desk, f"objections/{number}", given, batch),
        batches,
        desk.appetite.calls_at_once,
    )
    against = {proposal: objection for own in found for proposal, objection in own.items()}
    return [
        piece.but(one for s in piece.sentences for one in (s, against.get(s)) if one)
        for piece in pieces
    ]


def _objections(
    desk: Desk, position: str, given: Grounds, proposed: Sequence[Sentence]
) -> dict[Sentence, Sentence]:
    keyed = {f"P{number}": one for number, one in enumerate(proposed, 1)}
    argues = desk.appetite.discerning
    hints: Hints = {
        "objections": {"maxItems": len(keyed)},
        "proposal": {"enum": list(keyed)},
        "objection": {"maxLength": MAX_CHARACTERS} if argues else {"enum": [""]},
        "fact": {"enum": [*given.facts, _NONE]},
    }
    shown = {
        key: one.text[: _SHOWN * desk.appetite.passages_per_call] for key, one in keyed.items()
    }
    try:
        reply = desk.ask(position, _Reply, hints, grounds=given, proposals=shown)
    except BadReply as failure:
        desk.notebook.gap(f"The proposals were not critiqued. {failure}")
        return {}
    found = {}
    for one in (one for one in reply.objections if one.proposal in keyed):
        proposal, facts = keyed[one.proposal], given.claims([one.fact])
        known = [given.question, proposal.text, *(c.text for c in (*facts, *proposal.claims))]
        text = as_claim(one.objection)[:MAX_CHARACTERS]
        if not (argues and keywords(text)) or invention(text, " ".join(known)):
            text = "".join(claim.text for claim in facts)
        if text:
            desk.notebook.think(StepKind.CRITIQUE, f"Against “{proposal.text[:200]}”: {text}")
            objection = Sentence(text, facts, Passing.OBJECTION)
            found[proposal] = objection.at(proposal.row, proposal.column)
    if not found:
        desk.notebook.think(StepKind.CRITIQUE, "The critic has no objection to the proposals.")
    return found
