"""Has the LLM write a paragraph from confirmed claims."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.drafting.fidelity import restates
from engine.evidence.writing.gate import ReportGate, stated, verbatim
from engine.text.sentences import one_line
from engine.values import Claim, Sentence, StepKind

_CHARACTERS_PER_SENTENCE = 250


class _Reply(BaseModel):
    paragraph: str


class _Rewritten(BaseModel):
    sentence: str


def write(
    desk: Desk, position: str, question: str, claims: Sequence[Claim], most: int, style: str = ""
) -> list[Sentence]:
    """About `most` sentences. Empty only where a discerning LLM finds no answer in the claims."""
    freely = desk.appetite.discerning

    def allows(sentence: Sentence) -> bool:
        return freely or restates(sentence.text, [c.text for c in sentence.claims], question)

    hints = {"paragraph": {"maxLength": _room(claims, most)}}
    try:
        reply = desk.ask(
            position, _Reply, hints, question=question, claims=claims, most=most, style=style
        )
    except BadReply as failure:
        desk.notebook.gap(f"A paragraph is made of its claims as they stand. {failure}")
        return [verbatim(claim) for claim in claims[:most]]
    gate = ReportGate(desk.judge, partial(_rewrite, desk), allows)
    sentences = gate(position, reply.paragraph, claims)
    if not freely:
        sentences = [sentence for sentence in sentences if sentence.claims]
        # What a small model leaves out or puts last, it has overlooked rather than weighed.
        sentences += [verbatim(claim) for claim in claims if claim not in stated(sentences)]
        return sorted(sentences, key=lambda sentence: min(map(claims.index, sentence.claims)))
    if sentences or not reply.paragraph.strip():
        return sentences
    return [verbatim(claim) for claim in claims[:most]]


def _room(claims: Sequence[Claim], sentences: int) -> int:
    """Enough characters for the longest claims word for word, and for one sentence more."""
    longest = sorted((len(claim.text) for claim in claims), reverse=True)[:sentences]
    return sum(max(length, _CHARACTERS_PER_SENTENCE) for length in [*longest, 0])


def _rewrite(desk: Desk, position: str, failed: Sentence) -> str:
    desk.notebook.think(StepKind.CRITIQUE, f"This does not follow from its claims: {failed.text}")
    hints = {"sentence": {"maxLength": _room(failed.claims, len(failed.claims))}}
    try:
        reply = desk.ask(
            f"rewrite/{position}", _Rewritten, hints, sentence=failed.text, claims=failed.claims
        )
    except BadReply:
        return ""  # which fails again, so the claims stand in for it
    return one_line(reply.sentence)


def in_reading_order(claims: Sequence[Claim]) -> list[Claim]:
    """Each section's claims as its author ordered them, since one step explains the next."""
    quotes = {claim: claim.cited or claim.support[0] for claim in claims}
    sections = [(quote.source, quote.heading) for quote in quotes.values()]

    def place(claim: Claim) -> tuple[int, int, int]:
        cited = quotes[claim]
        return sections.index((cited.source, cited.heading)), cited.start, claim.support[0].start

    return sorted(claims, key=place)
