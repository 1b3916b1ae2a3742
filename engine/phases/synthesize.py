"""A task's conclusion: the paragraph that becomes its section of the report."""

from collections.abc import Sequence

from engine.desk import Desk
from engine.evidence.gate import verbatim
from engine.evidence.prose import write
from engine.values import Claim, Question, Sentence, StepKind


def synthesize(desk: Desk, question: Question, claims: Sequence[Claim]) -> list[Sentence]:
    most = desk.appetite.section_sentences
    usable = [claim for claim in claims if claim.usable]
    if not usable:
        return []
    sentences = write(desk, "section", question.topic, usable, most)
    # A small model stops early, and a confirmed finding should not be lost for that.
    stated = {claim for sentence in sentences for claim in sentence.claims}
    room = max(0, most - len(sentences))
    sentences += [verbatim(claim) for claim in usable if claim not in stated][:room]
    desk.notebook.think(StepKind.SYNTHESIS, " ".join(sentence.text for sentence in sentences))
    return sentences
