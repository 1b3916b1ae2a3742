"""What every judge makes of the sentences that it has picked."""

import re
from collections.abc import Sequence

from engine.text.sentences import sentence_spans
from engine.values import Assessment, Evidence, Passage, Stance, Verdict

OBJECTED = 0.45
"""The most confidence that a statement can have once a guard has stopped it."""

_CAVEAT = re.compile(
    r"\(?(?:Although|But|Caution|Even so|Except|However|Nevertheless|Note|That said|Though|Warning"
    r"|Yet|(?:The|This|That|These) (?:[\w-]+ )?(?:figures?|numbers?|results?|estimates?|totals?)"
    r"|(?:This|That|It) (?:assumes|does not|excludes|includes"
    r"|is (?:an estimate|before|only|un\w+)))\b|但|不过|然而|需要注意|注意|注[：:]|该数[据字]"
)


def supported(
    quotes: Sequence[Passage], passages: Sequence[Passage], confidence: float, calibrated: bool
) -> Assessment:
    evidence = (Evidence(_with_caveat(q, passages), Stance.SUPPORTS, confidence) for q in quotes)
    return Assessment(Verdict.CONFIRMED, confidence, tuple(evidence), calibrated=calibrated)


def contradicted(quotes: Sequence[Passage], confidence: float, calibrated: bool) -> Assessment:
    evidence = tuple(Evidence(quote, Stance.CONTRADICTS, confidence) for quote in quotes)
    return Assessment(Verdict.DISPUTED, confidence, evidence, calibrated=calibrated)


def enclosing(quote: Passage, passages: Sequence[Passage]) -> Passage:
    return next(p for p in passages if p.overlaps(quote) and p.start <= quote.start)


def _with_caveat(quote: Passage, passages: Sequence[Passage]) -> Passage:
    """A "However, ..." that follows does not undo the quote, but its reader should see it."""
    whole = enclosing(quote, passages)
    end = quote.end - whole.start
    following = whole.text[end : end + 1000]
    for first, last in sentence_spans(following)[:1]:
        if _CAVEAT.match(following, first):
            return whole.cut(quote.start - whole.start, end + last)
    return quote
