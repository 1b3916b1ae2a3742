"""The judge that asks the LLM. It picks sentences by key, and code cuts the quote."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Literal

from pydantic import BaseModel

from engine.ask import Asker
from engine.desk import overlap
from engine.errors import BadReply, Hiccup
from engine.evidence.guards import objection
from engine.evidence.sentences import sentence_spans
from engine.evidence.terms import shares_words
from engine.ports import Case
from engine.values import Evidence, Judgement, Passage, Stance, Verdict

# An arbitrary LLM gives no probability, so its yes and no get fixed, uncalibrated figures.
_YES, _NO = 0.85, 0.1
# A quote that shares almost no word with its statement means that the judge was not reading.
_LEAST_OVERLAP = 0.25


class _Reply(BaseModel):
    sentences: list[str]
    verdict: Literal["supported", "contradicted", "not stated"]


@dataclass(frozen=True)
class LLMJudge:
    ask: Asker

    def judge(self, position: str, cases: Sequence[Case]) -> list[Judgement]:
        return overlap(partial(self._one, position), cases, self.ask.appetite.calls_at_once)

    def _one(self, position: str, number: int, case: Case) -> Judgement:
        spans = [(p, span) for p in case.passages for span in sentence_spans(p.text)]
        keyed = {f"S{n}": pair for n, pair in enumerate(spans, 1)}
        if not keyed:
            return Judgement(Verdict.UNVERIFIED)
        shown = [
            (passage, [(key, passage.cut(*span).text) for key, (_, span) in group])
            for passage, group in groupby(keyed.items(), key=lambda item: item[1][0])
        ]
        try:
            reply = self.ask(
                f"judge/{position}/{number}",
                _Reply,
                {"sentences": {"maxItems": 4}, "sentences[]": {"enum": list(keyed)}},
                statement=case.statement,
                passages=shown,
            )
        except (BadReply, Hiccup) as failure:
            outage = isinstance(failure, Hiccup)
            return Judgement(Verdict.UNCHECKED, reason=str(failure), outage=outage)
        picked = [pair for key, pair in keyed.items() if key in reply.sentences]
        quotes = []
        for passage, group in groupby(picked, key=lambda pair: pair[0]):
            edges = [edge for _, span in group for edge in span]
            quotes.append(passage.cut(min(edges), max(edges)))
        return _decide(case.statement, reply.verdict, quotes)


def _decide(statement: str, verdict: str, quotes: Sequence[Passage]) -> Judgement:
    quoted = " ".join(quote.text for quote in quotes)
    unrelated = not shares_words(statement, quoted, _LEAST_OVERLAP)
    if verdict == "not stated" or not quotes or unrelated:
        return Judgement(Verdict.UNVERIFIED, _NO)
    if verdict == "contradicted":
        return Judgement(
            Verdict.DISPUTED, 0.0, tuple(Evidence(q, Stance.CONTRADICTS) for q in quotes)
        )
    if reason := objection(statement, " ".join(quote.in_context for quote in quotes)):
        return Judgement(Verdict.UNVERIFIED, reason=reason)
    return Judgement(Verdict.CONFIRMED, _YES, tuple(Evidence(q, Stance.SUPPORTS) for q in quotes))
