"""The report gate: no sentence of prose is kept unless it follows from confirmed claims."""

import re
from collections.abc import Sequence

from engine.evidence.drafting import says_the_same, without_citations
from engine.evidence.sentences import sentences
from engine.evidence.terms import terms
from engine.ports import Case, Judge
from engine.values import Claim, Passage, Sentence, Verdict

_MOST_CLAIMS_PER_SENTENCE = 4
_INFERENCE = re.compile(
    r"^(?:As a result|Because of this|Consequently|Hence|So|Therefore|Thus), (.)"
)


def gated(judge: Judge, position: str, prose: str, claims: Sequence[Claim]) -> list[Sentence]:
    """The prose, with each sentence that fails replaced by the claims that it was drawn from."""
    texts = map(_without_inference, sentences(without_citations(prose)))
    drawn = {text: _drawn_from(text, claims) for text in texts}
    drawn = {text: basis for text, basis in drawn.items() if basis}
    doubtful = [text for text, basis in drawn.items() if text != basis[0].text]
    judgements = judge.judge(position, [_case(text, drawn[text]) for text in doubtful])
    failed = {
        t for t, j in zip(doubtful, judgements, strict=True) if j.verdict is not Verdict.CONFIRMED
    }
    stated = {claim for text, basis in drawn.items() if text not in failed for claim in basis}
    kept: list[Sentence] = []
    for text, basis in drawn.items():
        if text in failed:
            kept += [verbatim(claim) for claim in basis if claim not in stated]
            stated.update(basis)
        elif not any(says_the_same(text, sentence.text) for sentence in kept):
            kept.append(Sentence(text, tuple(basis)))
    return kept


def verbatim(claim: Claim) -> Sentence:
    return Sentence(claim.text, (claim,))


def _without_inference(text: str) -> str:
    """ "As a result" asserts a link to the sentence before, which no claim has confirmed."""
    return _INFERENCE.sub(lambda found: found[1].upper(), text)


def _drawn_from(text: str, claims: Sequence[Claim]) -> list[Claim]:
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
    return basis


def _case(text: str, basis: Sequence[Claim]) -> Case:
    premise = Passage(source=0, title="", start=0, text="\n\n".join(claim.text for claim in basis))
    return Case(text, (premise,))
