"""A task's conclusion: the prose that becomes its section of the report."""

from collections.abc import Sequence

from engine.desk import Desk, overlap
from engine.evidence.gate import stated, verbatim
from engine.evidence.prose import write
from engine.rules.plan import even_groups
from engine.values import Claim, Question, Sentence, StepKind


def synthesize(desk: Desk, question: Question, claims: Sequence[Claim]) -> list[Sentence]:
    def paragraph(number: int, group: Sequence[Claim]) -> list[Sentence]:
        sentences = write(desk, f"section/{number}", question.topic, group, len(group))
        if sentences and desk.appetite.discerning:
            return sentences
        # What a small model leaves out, it has overlooked rather than weighed.
        return sentences + [verbatim(claim) for claim in group if claim not in stated(sentences)]

    groups = even_groups([c for c in claims if c.usable], desk.appetite.claims_per_paragraph)
    paragraphs = overlap(paragraph, groups, desk.appetite.calls_at_once)
    conclusion = [sentence for sentences in paragraphs for sentence in sentences]
    if conclusion:
        desk.notebook.think(StepKind.SYNTHESIS, " ".join(s.text for s in conclusion))
    return conclusion
