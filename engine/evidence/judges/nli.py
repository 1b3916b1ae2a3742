"""The judge that asks an entailment model."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from engine.evidence.guards import objection
from engine.evidence.judges.calibration import Signs, calibration, signs
from engine.evidence.judges.quotes import OBJECTED, contradicted, supported
from engine.evidence.judges.selection import overlap_of, select
from engine.evidence.numbers import respelled
from engine.evidence.scope import same_scope
from engine.evidence.sentences import one_line
from engine.evidence.statements import without_opening
from engine.language import estimate_tokens, is_chinese
from engine.ports import Case, Entailer, Entailment
from engine.values import Assessment, Passage, Verdict

ENGLISH = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

_PREMISE_TOKENS = 300
_CONFIRMS = 0.7
# Shared words lift the confidence, but cannot confirm alone. The multilingual model doubts many
# true statements that have several clauses, so less is asked of it.
_LEAST_ENTAILMENT = {ENGLISH: 0.5, MULTILINGUAL: 0.1}
# Entailment models often call unrelated text a contradiction, so a dispute needs more.
_DISPUTES = 0.95
_SAME_MATTER = 0.5
# Below this overlap few statements are supported, so the model is spared.
_WORTH_ASKING = 0.25
# Words cannot be compared across languages, so they count as much as in a usual paraphrase.
_USUAL_OVERLAP = 0.65


@dataclass(frozen=True)
class Reading:
    """A statement, and the sentences by which it is judged."""

    statement: str
    passages: tuple[Passage, ...]
    quotes: tuple[Passage, ...]
    premise: str
    overlap: float
    objection: str
    across_languages: bool

    @property
    def model(self) -> str:
        return MULTILINGUAL if is_chinese(self.statement) or is_chinese(self.premise) else ENGLISH

    @property
    def worth_asking(self) -> bool:
        return bool(self.quotes) and self.overlap >= _WORTH_ASKING

    def signs(self, score: Entailment) -> Signs:
        return signs(score, self.overlap, bool(self.objection), estimate_tokens(self.premise))


@dataclass(frozen=True)
class EntailmentJudge:
    entailer: Entailer

    def judge(self, position: str, cases: Sequence[Case]) -> list[Assessment]:
        readings = [read(case) for case in cases]
        return [decide(*pair) for pair in zip(readings, self.score(readings), strict=True)]

    def score(self, readings: Sequence[Reading], model: str = "") -> list[Entailment | None]:
        """By the model for each one's language, or the named one. None if not worth asking."""
        scores: dict[Reading, Entailment] = {}
        for name in (ENGLISH, MULTILINGUAL):
            own = [
                r for r in dict.fromkeys(readings) if r.worth_asking and (model or r.model) == name
            ]
            if own:
                pairs = [(r.premise, respelled(r.statement, r.premise)) for r in own]
                scores |= zip(own, self.entailer.entail(name, pairs), strict=True)
        return [scores.get(reading) for reading in readings]


def read(case: Case) -> Reading:
    statement = without_opening(case.statement)
    across = all(is_chinese(statement) != is_chinese(p.text[:2000]) for p in case.passages)
    quotes = select(statement, case.passages, _PREMISE_TOKENS, fill=across)
    premise = one_line(" ".join(_in_context(list(own)) for _, own in groupby(quotes, _context)))
    overlap = overlap_of(statement, premise)
    return Reading(
        statement=statement,
        passages=case.passages,
        quotes=quotes,
        premise=premise,
        overlap=max(overlap, _USUAL_OVERLAP) if across else overlap,
        objection=objection(statement, " ".join(quote.in_context for quote in quotes)),
        across_languages=across,
    )


def _context(quote: Passage) -> str:
    """Its title, heading and lead, which say what an "it" is. A URL is no sentence."""
    parts = dict.fromkeys(part.strip().rstrip(".") for part in (quote.title, quote.heading))
    return " ".join([*(f"{part}." for part in parts if part and "://" not in part), quote.lead])


def _in_context(quotes: Sequence[Passage]) -> str:
    text = " ".join(quote.text for quote in quotes)
    context, lead = _context(quotes[0]), quotes[0].lead
    return f"{context.removesuffix(lead) if lead in text else context} {text}"


def decide(reading: Reading, score: Entailment | None) -> Assessment:
    fitted = calibration(reading.model)
    if score is None:
        return Assessment(
            Verdict.UNVERIFIED, fitted.unasked * bool(reading.quotes), calibrated=True
        )
    confidence = fitted(reading.signs(score))
    believed = (
        score.entails >= _LEAST_ENTAILMENT[reading.model] and score.entails > score.contradicts
    )
    calibrated = not reading.across_languages
    if reading.objection or score.contradicts > 0.5:
        confidence = min(confidence, OBJECTED)
    if believed and confidence >= _CONFIRMS:
        return supported(reading.quotes, reading.passages, confidence, calibrated)
    if score.contradicts >= _DISPUTES and reading.overlap >= _SAME_MATTER:
        closest = max(reading.quotes, key=lambda quote: overlap_of(reading.statement, quote.text))
        if same_scope(reading.statement, closest):
            return contradicted([closest], confidence, calibrated)
    reason = reading.objection if reading.overlap >= _SAME_MATTER else ""
    return Assessment(Verdict.UNVERIFIED, confidence, reason=reason, calibrated=calibrated)
