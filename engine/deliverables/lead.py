"""The answer with which most reports open."""

from collections.abc import Sequence

from engine.deliverables import say
from engine.deliverables.answer import answer
from engine.deliverables.kinds import Slot
from engine.deliverables.material import Material
from engine.deliverables.values import Piece, label
from engine.desk import Desk
from engine.evidence.writing.gate import stated, verbatim
from engine.figures.cells import figure_of
from engine.values import Sentence


def lead(desk: Desk, slot: Slot, material: Material, may_ask: bool = True) -> list[Piece]:
    """It is there even when it is empty, so that the report can say why."""
    derived, writes = material.derived, may_ask and desk.appetite.discerning
    sections = {
        topic: [claim for claim in claims if not (derived and figure_of(claim))]
        for topic, claims in material.sections.items()
    }
    summing_up = {material.brief.question: derived} if writes and derived else {}
    sentences = answer(desk, material.brief, summing_up | sections, may_ask)
    unsaid = [verbatim(claim) for claim in derived if claim not in stated(sentences)]
    if not writes and len(sections) > 1:
        sentences = _by_question(sentences, material)
    return [Piece(say(desk.ask.language, "answer"), (*unsaid, *sentences))]


def _by_question(sentences: Sequence[Sentence], material: Material) -> list[Sentence]:
    """An answer that only restates findings is set out under the questions that they answer."""
    topics = {claim: topic for topic, claims in material.sections.items() for claim in claims}
    headed: list[Sentence] = []
    for sentence in sentences:
        heading = label(topics[sentence.claims[0]])
        headed += [sentence] if heading in headed else [heading, sentence]
    return headed
