"""The judge that asks an entailment model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from engine.evidence.guards.scope import same_scope
from engine.evidence.judges.calibration import Signs, calibration, signs
from engine.evidence.judges.objections import objection_to
from engine.evidence.judges.quotes import OBJECTED, contradicted, supported
from engine.evidence.judges.rows import in_words, names_a_cell, select_with_rows
from engine.evidence.judges.selection import is_foreign, one_by_one, overlap_of
from engine.evidence.tables.rows import is_table
from engine.language import estimate_tokens, is_chinese
from engine.ports import Case, Entailer, Entailment
from engine.text.numbers import respelled
from engine.text.sentences import one_line
from engine.text.statements import without_opening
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
_MOST_TRIED = 60  # sentences in another language, which words cannot rank
_MOST_SECOND_OPINIONS = 2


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
    def has_rows(self) -> bool:
        return any(map(is_table, self.quotes))

    @property
    def model(self) -> str:
        return MULTILINGUAL if is_chinese(self.statement) or is_chinese(self.premise) else ENGLISH

    @property
    def worth_asking(self) -> bool:
        return bool(self.quotes) and self.overlap >= _WORTH_ASKING

    def signs(self, score: Entailment) -> Signs:
        return signs(score, self.overlap, bool(self.objection), estimate_tokens(self.premise))


_Narrowed = dict[Reading, tuple[Reading, Entailment]]
"""For a reading of many sentences, the one that decides it, and its score."""


@dataclass(frozen=True)
class EntailmentJudge:
    entailer: Entailer

    def judge(self, position: str, cases: Sequence[Case]) -> list[Assessment]:
        readings = [read(case) for case in cases]
        scored = dict(zip(readings, self.score(readings), strict=True))
        foreign = {r: score for r, score in scored.items() if r.across_languages and score}
        denied = {r: score for r, score in foreign.items() if score.contradicts >= _DISPUTES}
        found = self._support({r: score for r, score in foreign.items() if r not in denied})
        found |= self._denials(denied)
        return [decide(*found.get(reading, (reading, scored[reading]))) for reading in readings]

    def _support(self, wholes: dict[Reading, Entailment]) -> _Narrowed:
        """Across languages the multilingual model finds the sentence, and both must believe it.

        The English model reads enough Chinese for that, and the two seldom make the same mistake.
        """
        parts = {whole: [part for part in _parts(whole) if not part.objection] for whole in wholes}
        first = self._scores([part for own in parts.values() for part in own]) | wholes
        likely = {whole: _likeliest(own, whole, first) for whole, own in parts.items()}
        second = self._scores([reading for own in likely.values() for reading in own], ENGLISH)
        agreed = {reading: _warier(first[reading], score) for reading, score in second.items()}
        best = {
            whole: next((one for one in own if _believes(one, agreed[one])), own[-1])
            for whole, own in likely.items()
            if own
        }
        return {whole: (reading, agreed[reading]) for whole, reading in best.items()}

    def _denials(self, wholes: dict[Reading, Entailment]) -> _Narrowed:
        """Across languages, the sentence that says otherwise, since words cannot point to it."""
        parts = {whole: _parts(whole) for whole in wholes if not whole.has_rows}
        scores = self._scores([part for own in parts.values() for part in own])
        worst = {
            whole: max(own, key=lambda part: scores[part].contradicts)
            for whole, own in parts.items()
            if own
        }
        return {whole: (one, _warier(wholes[whole], scores[one])) for whole, one in worst.items()}

    def _scores(self, readings: Sequence[Reading], model: str = "") -> dict[Reading, Entailment]:
        pairs = zip(readings, self.score(readings, model), strict=True)
        return {reading: score for reading, score in pairs if score}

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
    case = replace(case, statement=without_opening(case.statement))
    statement, passages = case.statement, case.passages
    is_blind = is_foreign(statement, passages) and not names_a_cell(statement, passages)
    return _reading(case, select_with_rows(statement, passages, _PREMISE_TOKENS, is_blind))


def _reading(case: Case, quotes: tuple[Passage, ...]) -> Reading:
    statement, across = case.statement, is_foreign(case.statement, case.passages)
    worded = [in_words(statement, quote) for quote in quotes]
    premise = one_line(" ".join(_in_context(list(own)) for _, own in groupby(worded, _context)))
    overlap = overlap_of(statement, premise)
    is_reworded = across or names_a_cell(statement, quotes)
    return Reading(
        statement=statement,
        passages=case.passages,
        quotes=quotes,
        premise=premise,
        overlap=max(overlap, _USUAL_OVERLAP) if is_reworded else overlap,
        objection=objection_to(case, quotes),
        across_languages=across,
    )


def _parts(whole: Reading) -> list[Reading]:
    """A reading of each sentence."""
    case = Case(whole.statement, whole.passages)
    prose = [passage for passage in whole.passages if not is_table(passage)]
    parts = (_reading(case, quotes) for quotes in one_by_one(case.statement, prose, _MOST_TRIED))
    return [part for part in parts if part != whole]


def _likeliest(
    parts: Sequence[Reading], whole: Reading, scores: dict[Reading, Entailment]
) -> list[Reading]:
    """Those that the first model believes. The whole comes last, since a short quote is better."""
    best = sorted(parts, key=lambda part: -scores[part].entails)[:_MOST_SECOND_OPINIONS]
    return [one for one in (*best, whole) if _believes(one, scores[one]) and not one.objection]


def _warier(one: Entailment, other: Entailment) -> Entailment:
    """Either can withhold a confirmation or a dispute."""
    return Entailment(min(one.entails, other.entails), min(one.contradicts, other.contradicts))


def _believes(reading: Reading, score: Entailment) -> bool:
    is_plain = not (reading.across_languages or reading.has_rows)
    least = _LEAST_ENTAILMENT[reading.model if is_plain else ENGLISH]
    return score.entails >= least and score.entails > score.contradicts


def _context(quote: Passage) -> str:
    """Its title, heading and lead, which say what an "it" is. A URL is no sentence."""
    parts = dict.fromkeys(part.strip().rstrip(".") for part in (quote.title, quote.heading))
    return " ".join([*(f"{part}." for part in parts if part and "://" not in part), quote.lead])


def _in_context(quotes: Sequence[Passage]) -> str:
    text = " ".join(quote.text for quote in quotes)
    context, lead = _context(quotes[0]), quotes[0].lead
    return f"{context.removesuffix(lead) if lead in text else context} {text}"


def _closest(reading: Reading) -> Passage:
    statement, quotes = reading.statement, reading.quotes
    return max(quotes, key=lambda quote: overlap_of(statement, in_words(statement, quote).text))


def decide(reading: Reading, score: Entailment | None) -> Assessment:
    fitted = calibration(reading.model)
    if score is None:
        return Assessment(
            Verdict.UNVERIFIED, fitted.unasked * bool(reading.quotes), calibrated=True
        )
    confidence = fitted(reading.signs(score))
    # The weights were fitted on prose in one language.
    calibrated = not (reading.across_languages or reading.has_rows)
    believed = _believes(reading, score)
    if reading.objection or score.contradicts > 0.5 or not (calibrated or believed):
        confidence = min(confidence, OBJECTED)
    if believed and confidence >= _CONFIRMS:
        return supported(reading.quotes, reading.passages, confidence, calibrated)
    if score.contradicts >= _DISPUTES and reading.overlap >= _SAME_MATTER:
        closest = _closest(reading)
        if same_scope(reading.statement, closest):
            return contradicted([closest], confidence, calibrated)
    reason = reading.objection if reading.overlap >= _SAME_MATTER else ""
    return Assessment(Verdict.UNVERIFIED, confidence, reason=reason, calibrated=calibrated)
