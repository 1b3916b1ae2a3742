"""Code that a design comes with. Nothing runs it, and the report says so."""

import re

from pydantic import BaseModel

from engine.deliverables.kinds import Slot
from engine.deliverables.material import Material
from engine.deliverables.proposals import grounds
from engine.deliverables.values import Layout, Piece, sentences_of
from engine.desk import Desk
from engine.errors import BadReply
from engine.text.characters import tidy
from engine.values import Passing, Sentence

_MAX_CHARACTERS = 8000
_FENCED = re.compile(r"\A```\w*\n(.*?)\n```\Z", re.DOTALL)


class _Reply(BaseModel):
    rests_on: list[str]
    language: str
    code: str


def code(desk: Desk, slot: Slot, material: Material) -> list[Piece]:
    given = grounds(desk, material)
    if not (given.facts and desk.appetite.discerning):
        return []
    design = [sentence.text for sentence in sentences_of(material.written) if sentence.is_proposal]
    hints = {**given.hints, "code": {"maxLength": _MAX_CHARACTERS}}
    try:
        reply = desk.ask("code", _Reply, hints, grounds=given, design=design)
    except BadReply as failure:
        desk.notebook.gap(f"No code was written. {failure}")
        return []
    text, basis = _FENCED.sub(r"\1", tidy(reply.code).strip("\n")), given.claims(reply.rests_on)
    if not (text.strip() and basis):
        return []
    proposal = Sentence(text, basis, Passing.PROPOSED)
    return [Piece(slot.heading(desk.ask.language), (proposal,), Layout.CODE, (reply.language,))]
