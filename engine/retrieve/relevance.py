"""Relevance by meaning, as far as the models can be had and know the language."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.errors import Outage
from engine.language import is_chinese
from engine.ports import Embedder, Ranker
from engine.rules.relevance import CONVINCING, missing_words

_IN_OTHER_WORDS = 0.35  # with the default embedder, an answer in synonyms has about 0.4 to 0.5


@dataclass(frozen=True)
class MeaningRanker:
    reranker: Ranker | None
    """It knows English only."""
    embedder: Embedder
    by_words: Ranker
    on_outage: Callable[[Outage], None]

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        judged = self._by_reranker(question, texts)
        rest = [text for text in texts if text not in judged]
        scores = judged | dict(zip(rest, self.by_words.relevance(question, rest), strict=True))
        # A reranker leans on shared words, and is blind to "infarction" for "heart attack".
        doubted = rest if max(judged.values(), default=0) > CONVINCING else texts
        try:
            for text, (to_question, to_missing) in self._cosines(question, doubted).items():
                if (closeness := min(to_question, to_missing)) > _IN_OTHER_WORDS:
                    scores[text] = max(scores[text], CONVINCING + closeness / 2)
                if text not in judged:
                    scores[text] = max(scores[text], to_question)
        except Outage as outage:
            self.on_outage(outage)
        return [scores[text] for text in texts]

    def _by_reranker(self, question: str, texts: Sequence[str]) -> dict[str, float]:
        if not self.reranker or is_chinese(question):
            return {}
        known = [text for text in texts if not is_chinese(text)]
        try:
            return dict(zip(known, self.reranker.relevance(question, known), strict=True))
        except Outage as outage:
            self.on_outage(outage)
            return {}

    def _cosines(self, question: str, texts: Sequence[str]) -> dict[str, tuple[float, float]]:
        """Of each text with the question, and with those words of the question that it lacks.

        A shared name alone makes the first high: "Does Lantern support Kafka?" is near to anything
        on Lantern, and "support Kafka" is not.
        """
        if not texts or not any(asked := self.embedder.embed([question])[0]):
            return {}
        missing = {text: " ".join(missing_words(question, [text])) for text in texts}
        wanted = list(dict.fromkeys(filter(None, [*texts, *missing.values()])))
        vectors = {"": [0.0] * len(asked)}
        vectors |= zip(wanted, self.embedder.embed(wanted), strict=True)
        return {
            text: (_cosine(asked, vectors[text]), _cosine(vectors[words], vectors[text]))
            for text, words in missing.items()
        }


def _cosine(one: Sequence[float], other: Sequence[float]) -> float:
    lengths = math.hypot(*one) * math.hypot(*other)
    return sum(a * b for a, b in zip(one, other, strict=True)) / lengths if lengths else 0.0
