"""The report gate: no sentence of prose is kept unless it follows from confirmed claims."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from engine.errors import Outage
from engine.ports import Case, Judge
from engine.text.sentences import sentences
from engine.text.statements import (
    is_transition,
    points_back,
    without_citations,
    without_inference,
    without_opening,
)
from engine.text.terms import coverage, terms
from engine.values import Claim, Passage, Passing, Sentence, Verdict

_MOST_CLAIMS_PER_SENTENCE = 4
_REPEAT = 0.7


@dataclass(frozen=True)
class ReportGate:
    judge: Judge
    rewrite: Callable[[str, Sentence], str]
    """Given a position and a sentence that failed, the LLM's second try."""
    allows: Callable[[Sentence], bool] = lambda _: True
    """A test that a reworded sentence must pass before the judge sees it."""

    def __call__(self, position: str, prose: str, claims: Sequence[Claim]) -> list[Sentence]:
        """A sentence that fails is rewritten once, and then gives way to its claims' own text."""
        written = [_attributed(text, claims) for text in sentences(without_citations(prose))]
        failed = self._failing(position, [sentence for sentence in written if sentence.claims])
        retried = {
            sentence: _attributed(
                self.rewrite(f"{position}/{number}", sentence), sentence.claims, Passing.REWRITTEN
            )
            for number, sentence in enumerate(failed, 1)
        }
        hopeless = self._failing(f"{position}/again", list(retried.values()))
        kept: list[Sentence] = []
        for before, original in zip([None, *written], written, strict=False):
            sentence = retried.get(original, original)
            orphaned = points_back(sentence.text) and kept[-1:] != [before]
            if original.passing is Passing.EXEMPT:
                kept.append(original)
            elif (original in retried and sentence in hopeless) or orphaned:
                unsaid = [claim for claim in original.claims if claim not in stated(kept)]
                kept += [verbatim(claim, Passing.REPLACED) for claim in unsaid]
            elif sentence.claims and not _repeats(sentence, kept):
                kept.append(sentence)
        return _leading_somewhere(kept)

    def _failing(self, position: str, written: Sequence[Sentence]) -> list[Sentence]:
        reworded = [s for s in dict.fromkeys(written) if not _is_verbatim(s)]
        allowed = [s for s in reworded if s.claims and self.allows(s)]
        judged = zip(allowed, self.judge.judge(position, [_case(s) for s in allowed]), strict=True)
        passed = {s for s, assessment in judged if assessment.verdict is Verdict.CONFIRMED}
        return [sentence for sentence in reworded if sentence not in passed]


def verbatim(claim: Claim, passing: Passing = Passing.ADDED) -> Sentence:
    return Sentence(claim.text, (claim,), passing)


def checked(judge: Judge, texts: Sequence[str], claims: Sequence[Claim]) -> list[Sentence]:
    """For a person's own sentences, of which one that fails is marked and not rewritten."""
    written = [_attributed(text, claims) for text in texts]
    reworded = [s for s in dict.fromkeys(written) if s.claims and not _is_verbatim(s)]
    views = dict(zip(reworded, judge.judge("edit", [_case(s) for s in reworded]), strict=True))
    if causes := [view.reason for view in views.values() if view.outage]:
        raise Outage(causes[0])
    return [
        replace(sentence, text=text)
        if sentence.passing is Passing.EXEMPT
        or _is_verbatim(sentence)
        or (sentence in views and views[sentence].verdict is Verdict.CONFIRMED)
        else Sentence(text, (), Passing.UNVERIFIED)
        for text, sentence in zip(texts, written, strict=True)
    ]


def without_withdrawn(prose: Iterable[Sentence]) -> tuple[Sentence, ...]:
    """For sentences that were written before a person ruled against one of their claims."""
    kept: list[Sentence] = []
    is_orphan = False
    for sentence in prose:
        standing = [claim for claim in sentence.claims if claim.usable]
        stands = len(standing) == len(sentence.claims)
        if stands and not (is_orphan and sentence.passing is Passing.OBJECTION):
            kept.append(sentence)
        elif sentence.passing.states_fact:
            place = sentence.row, sentence.column
            kept += [verbatim(claim, Passing.REPLACED).at(*place) for claim in standing]
        is_orphan = not stands
    return tuple(_leading_somewhere(kept))


def upheld(claims: Iterable[Claim], prose: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """What prose lacks that was written before a person decided a conflict in a claim's favour."""
    won = (c for c in claims if c.usable and any(k.decided_by for k in c.assessment.conflicts))
    return tuple(verbatim(claim) for claim in won if claim not in stated(prose))


def stated(prose: Iterable[Sentence]) -> set[Claim]:
    return {claim for s in prose if s.passing.states_fact for claim in s.claims}


def _attributed(
    text: str, claims: Sequence[Claim], passing: Passing = Passing.AS_WRITTEN
) -> Sentence:
    text = without_inference(without_citations(text))
    if is_transition(text):
        return Sentence(text, (), Passing.EXEMPT)
    return Sentence(text, drawn_from(text, claims), passing)


def _is_verbatim(sentence: Sentence) -> bool:
    return any(without_opening(sentence.text) == claim.text for claim in sentence.claims)


def _leading_somewhere(prose: Sequence[Sentence]) -> list[Sentence]:
    """Without any transition that no statement follows."""
    following = [*(bool(sentence.claims) for sentence in prose[1:]), False]
    pairs = zip(prose, following, strict=False)
    return [s for s, leads in pairs if leads or s.passing is not Passing.EXEMPT]


def _repeats(sentence: Sentence, earlier: Sequence[Sentence]) -> bool:
    said = " ".join(before.text for before in earlier)
    return stated(earlier) >= set(sentence.claims) and (
        coverage(without_opening(sentence.text), said) >= _REPEAT
    )


def drawn_from(text: str, claims: Sequence[Claim]) -> tuple[Claim, ...]:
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
