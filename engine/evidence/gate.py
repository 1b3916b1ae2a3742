"""The report gate: no sentence of prose is kept unless it follows from confirmed claims."""

from collections.abc import Callable, Iterable, Sequence

from engine.evidence.sentences import sentences
from engine.evidence.statements import (
    points_back,
    without_citations,
    without_inference,
    without_opening,
)
from engine.evidence.terms import coverage, terms
from engine.ports import Case, Judge
from engine.values import Claim, Passage, Sentence, Verdict

_MOST_CLAIMS_PER_SENTENCE = 4
_REPEAT = 0.7


def gated(
    judge: Judge,
    position: str,
    prose: str,
    claims: Sequence[Claim],
    allows: Callable[[Sentence], bool] = lambda _: True,
) -> list[Sentence]:
    """The prose, with each sentence that fails replaced by the claims that it was drawn from.

    `allows` is a test that a reworded sentence must pass before the judge sees it.
    """
    texts = map(without_inference, sentences(without_citations(prose)))
    written = [Sentence(text, _drawn_from(text, claims)) for text in texts]
    reworded = [s for s in written if s.claims and without_opening(s.text) != s.claims[0].text]
    allowed = list(filter(allows, reworded))
    judged = zip(allowed, judge.judge(position, [_case(s) for s in allowed]), strict=True)
    failed = set(reworded) - {
        s for s, judgement in judged if judgement.verdict is Verdict.CONFIRMED
    }
    kept: list[Sentence] = []
    for before, sentence in zip([None, *written], written, strict=False):
        orphaned = points_back(sentence.text) and kept[-1:] != [before]
        if not sentence.claims or _repeats(sentence, kept):
            continue
        if sentence in failed or orphaned:
            kept += [verbatim(claim) for claim in sentence.claims if claim not in stated(kept)]
        else:
            kept.append(sentence)
    return kept


def verbatim(claim: Claim) -> Sentence:
    return Sentence(claim.text, (claim,))


def without_rejected(prose: Iterable[Sentence]) -> tuple[Sentence, ...]:
    """For prose that was written before a person rejected one of its claims."""
    kept: list[Sentence] = []
    for sentence in prose:
        standing = [claim for claim in sentence.claims if claim.usable]
        kept += [sentence] if len(standing) == len(sentence.claims) else map(verbatim, standing)
    return tuple(kept)


def stated(prose: Sequence[Sentence]) -> set[Claim]:
    return {claim for sentence in prose for claim in sentence.claims}


def _repeats(sentence: Sentence, earlier: Sequence[Sentence]) -> bool:
    said = " ".join(before.text for before in earlier)
    return stated(earlier) >= set(sentence.claims) and (
        coverage(without_opening(sentence.text), said) >= _REPEAT
    )


def _drawn_from(text: str, claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """The fewest claims that account for the sentence's words. Code attributes, not the LLM."""
    unexplained = terms(text)
    basis: list[Claim] = []
    while claims and len(basis) < _MOST_CLAIMS_PER_SENTENCE:
        shared = {claim: unexplained & terms(claim.text) for claim in claims}
        best = max(claims, key=lambda claim: (claim.text == text, len(shared[claim])))
        if len(shared[best]) < (2 if basis else 1):  # one more word is chance
            break
        basis.append(best)
        unexplained -= shared[best]
    return tuple(basis)


def _case(sentence: Sentence) -> Case:
    premise = "\n\n".join(claim.text for claim in sentence.claims)
    return Case(without_opening(sentence.text), (Passage(0, "", 0, premise),))
