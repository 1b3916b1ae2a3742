"""Has the LLM write a paragraph from confirmed claims."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.fidelity import restates
from engine.evidence.gate import gated, stated, verbatim
from engine.values import Claim, Sentence

_CHARACTERS_PER_SENTENCE = 250


class _Reply(BaseModel):
    paragraph: str


def write(
    desk: Desk, position: str, question: str, claims: Sequence[Claim], most: int
) -> list[Sentence]:
    """About `most` sentences. Empty only where a discerning LLM finds no answer in the claims."""
    freely = desk.appetite.discerning

    def allows(sentence: Sentence) -> bool:
        return freely or restates(sentence.text, [c.text for c in sentence.claims], question)

    hints = {"paragraph": {"maxLength": _CHARACTERS_PER_SENTENCE * (most + 1)}}
    try:
        reply = desk.ask(
            position,
            _Reply,
            hints,
            question=question,
            claims=claims,
            most=most,
            freely=freely,
        )
    except BadReply as failure:
        desk.notebook.gap(f"A paragraph is made of its claims as they stand. {failure}")
        return [verbatim(claim) for claim in claims[:most]]
    sentences = gated(desk.judge, position, reply.paragraph, claims, allows)
    if not freely:
        # What a small model leaves out or puts last, it has overlooked rather than weighed.
        sentences += [verbatim(claim) for claim in claims if claim not in stated(sentences)]
        return sorted(sentences, key=lambda sentence: min(map(claims.index, sentence.claims)))
    if sentences or not reply.paragraph.strip():
        return sentences
    return [verbatim(claim) for claim in claims[:most]]


def in_reading_order(claims: Sequence[Claim]) -> list[Claim]:
    """Each source's claims as its author ordered them, since one step explains the next."""
    quotes = {claim: claim.judgement.evidence[0].quote for claim in claims}
    sources = [quote.source for quote in quotes.values()]
    return sorted(claims, key=lambda c: (sources.index(quotes[c].source), quotes[c].start))
