"""The judge that asks an entailment model."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.evidence.guards import objection
from engine.evidence.sentences import one_line, sentence_spans
from engine.evidence.terms import coverage, shares_words
from engine.ports import Case, Entailer, Entailment
from engine.values import Evidence, Judgement, Passage, Stance, Verdict

_CONFIRMS = 0.7
# Entailment models often call unrelated text a contradiction, so a dispute needs more.
_DISPUTES = 0.95
_SAME_SUBJECT = 0.75
# They also confirm a plausible invention on the right subject, in words that the quote lacks.
_LEAST_OVERLAP = 0.5
_LONGEST_QUOTE = 4  # sentences


@dataclass(frozen=True)
class EntailmentJudge:
    entailer: Entailer

    def judge(self, position: str, cases: Sequence[Case]) -> list[Judgement]:
        quotes = [_candidates(case) for case in cases]
        pairs = [
            (one_line(quote.in_context), case.statement)
            for case, candidates in zip(cases, quotes, strict=True)
            for quote in candidates
        ]
        scores = iter(self.entailer.entail(pairs))
        return [
            _decide(case.statement, {quote: next(scores) for quote in candidates})
            for case, candidates in zip(cases, quotes, strict=True)
        ]


def _candidates(case: Case) -> list[Passage]:
    """For each length in sentences, the run that shares most words with the statement."""
    spans = {passage: sentence_spans(passage.text) for passage in case.passages}
    best = []
    for length in range(1, _LONGEST_QUOTE + 1):
        runs = [
            passage.cut(first[0], last[1])
            for passage, sentences in spans.items()
            for first, last in zip(sentences, sentences[length - 1 :], strict=False)
        ]
        runs.sort(key=lambda run: (-coverage(case.statement, run.text), len(run.text)))
        best += runs[: 2 if length == 1 else 1]
    return best


def _decide(statement: str, scores: dict[Passage, Entailment]) -> Judgement:
    entailed = [
        q
        for q, score in scores.items()
        if score.entails >= _CONFIRMS and shares_words(statement, q.in_context, _LEAST_OVERLAP)
    ]
    objections = {quote: objection(statement, quote.in_context) for quote in entailed}
    if standing := [quote for quote in entailed if not objections[quote]]:
        # The shortest quote that holds, unless a longer one covers more of what is claimed.
        quote = max(standing, key=lambda q: (round(coverage(statement, q.text), 1), -len(q.text)))
        evidence = (Evidence(quote, Stance.SUPPORTS),)
        return Judgement(Verdict.CONFIRMED, scores[quote].entails, evidence)
    support = max((score.entails for score in scores.values()), default=0.0)
    if support >= _CONFIRMS:
        reason = objections[entailed[0]] if entailed else "most of its words are not in the passage"
        return Judgement(Verdict.UNVERIFIED, reason=reason)
    closest = next(iter(scores), None)
    if (
        closest
        and scores[closest].contradicts >= _DISPUTES
        and support < 1 - _DISPUTES
        and coverage(statement, closest.text) >= _SAME_SUBJECT
    ):
        return Judgement(Verdict.DISPUTED, support, (Evidence(closest, Stance.CONTRADICTS),))
    return Judgement(Verdict.UNVERIFIED, support)
