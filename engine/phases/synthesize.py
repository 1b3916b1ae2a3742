"""A task's conclusion: the prose that becomes its section of the report."""

from collections.abc import Sequence

from engine.desk import Desk
from engine.evidence.writing.gate import verbatim
from engine.evidence.writing.prose import in_reading_order, write
from engine.figures.cells import figure_of
from engine.overlap import overlap
from engine.rules.queries import wants_explanation
from engine.rules.sharing import even_groups
from engine.values import Claim, Question, Sentence, StepKind


def synthesize(desk: Desk, question: Question, claims: Sequence[Claim]) -> list[Sentence]:
    def paragraph(number: int, group: Sequence[Claim]) -> list[Sentence]:
        return write(desk, f"section/{number}", question.topic, group, len(group))

    usable = [claim for claim in claims if claim.usable and claim.relevant]
    cells = [claim for claim in usable if figure_of(claim)]
    usable = [claim for claim in usable if claim not in cells]
    if wants_explanation(question.topic):
        usable = in_reading_order(usable)
    groups = even_groups(usable, desk.appetite.claims_per_paragraph)
    paragraphs = overlap(paragraph, groups, desk.appetite.calls_at_once)
    conclusion = [sentence for sentences in paragraphs for sentence in sentences]
    if conclusion:
        desk.notebook.think(StepKind.SYNTHESIS, " ".join(s.text for s in conclusion))
    return conclusion + [verbatim(claim) for claim in cells]
