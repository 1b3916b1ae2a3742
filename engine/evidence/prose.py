"""Has the LLM write a paragraph from confirmed claims."""

from collections.abc import Sequence

from pydantic import BaseModel

from engine.desk import Desk
from engine.errors import BadReply
from engine.evidence.gate import gated, verbatim
from engine.values import Claim, Sentence


class _Reply(BaseModel):
    paragraph: str


def write(
    desk: Desk, prompt: str, question: str, claims: Sequence[Claim], most: int
) -> list[Sentence]:
    """About `most` sentences. Empty only where the LLM says that the claims do not answer."""
    hints = {"paragraph": {"maxLength": 250 * most}}
    try:
        reply = desk.ask(prompt, _Reply, hints, question=question, claims=claims, most=most)
    except BadReply as failure:
        desk.notebook.gap(f"A paragraph is made of its claims as they stand. {failure}")
    else:
        if not reply.paragraph.strip():
            return []
        if sentences := gated(desk.judge, prompt, reply.paragraph, claims):
            return sentences
    return [verbatim(claim) for claim in claims[:most]]
