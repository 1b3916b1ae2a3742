"""The judge that asks the LLM. It picks sentences by key, and code cuts the quote."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from pydantic import BaseModel

from engine.ask import Asker
from engine.errors import BadReply, CapReached, Hiccup
from engine.evidence.guards import objection
from engine.evidence.judges.quotes import contradicted, supported
from engine.evidence.judges.selection import runs, select
from engine.evidence.scope import same_scope
from engine.evidence.sentences import one_line, sentence_spans
from engine.evidence.terms import shares_words
from engine.language import estimate_tokens
from engine.overlap import overlap
from engine.ports import Case
from engine.values import Assessment, Passage, Verdict

# An arbitrary LLM gives no probability, so its yes and no get fixed, uncalibrated figures.
_YES, _NO = 0.85, 0.1
# A quote that shares almost no word with its statement means that the judge was not reading.
_LEAST_OVERLAP = 0.25
_MOST_TOKENS = 3000


class _Reply(BaseModel):
    sentences: list[str]
    verdict: Literal["supported", "contradicted", "not stated"]


@dataclass(frozen=True)
class LLMJudge:
    ask: Asker

    def judge(self, position: str, cases: Sequence[Case]) -> list[Assessment]:
        # Without a number in its position, a case is replayed whichever others come with it.
        width = self.ask.appetite.calls_at_once
        return overlap(lambda _, case: self._one(position, case), cases, width)

    def _one(self, position: str, case: Case) -> Assessment:
        passages = self._fitting(case)
        spans = [(p, span) for p in passages for span in sentence_spans(p.text)]
        keyed = {f"S{n}": pair for n, pair in enumerate(spans, 1)}
        if not keyed:
            return Assessment(Verdict.UNVERIFIED)
        shown = [
            (passage, [(key, one_line(passage.cut(*span).text)) for key, (_, span) in group])
            for passage, group in groupby(keyed.items(), key=lambda item: item[1][0])
        ]
        try:
            reply = self.ask(
                f"judge/{position}",
                _Reply,
                {"sentences": {"maxItems": 4}, "sentences[]": {"enum": list(keyed)}},
                statement=case.statement,
                passages=shown,
            )
        except (BadReply, CapReached, Hiccup) as failure:
            outage = not isinstance(failure, BadReply)
            return Assessment(Verdict.UNCHECKED, reason=str(failure), outage=outage)
        picked = [
            (n, pair) for n, (key, pair) in enumerate(keyed.items()) if key in reply.sentences
        ]
        return _decide(case, reply.verdict, runs([(n, p, *span) for n, (p, span) in picked]))

    def _fitting(self, case: Case) -> Sequence[Passage]:
        """All of it or, from a long source, the sentences that bear on the statement."""
        room = min(self.ask.appetite.window // 3, _MOST_TOKENS)
        if sum(estimate_tokens(passage.text) for passage in case.passages) <= room:
            return case.passages
        return select(case.statement, case.passages, room, fill=True)


def _decide(case: Case, verdict: str, quotes: Sequence[Passage]) -> Assessment:
    statement, quoted = case.statement, " ".join(quote.text for quote in quotes)
    if verdict == "not stated" or not quotes or not shares_words(statement, quoted, _LEAST_OVERLAP):
        return Assessment(Verdict.UNVERIFIED, _NO)
    if verdict == "contradicted":
        against = [quote for quote in quotes if same_scope(statement, quote)]
        return contradicted(against, 0.0, False) if against else Assessment(Verdict.UNVERIFIED, _NO)
    if reason := objection(statement, " ".join(quote.in_context for quote in quotes)):
        return Assessment(Verdict.UNVERIFIED, _NO, reason=reason)
    return supported(quotes, case.passages, _YES, calibrated=False)
