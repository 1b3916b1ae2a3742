"""Relevance by meaning, as far as the models can be had and know the language."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.errors import Outage
from engine.language import is_chinese
from engine.ports import Embedder, Ranker


@dataclass(frozen=True)
class MeaningRanker:
    reranker: Ranker | None
    """It knows English only."""
    embedder: Embedder
    by_words: Ranker
    on_outage: Callable[[Outage], None]

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        scores: dict[str, float] = {}
        try:
            if self.reranker and not is_chinese(question):
                known = [text for text in texts if not is_chinese(text)]
                scores |= zip(known, self.reranker.relevance(question, known), strict=True)
            rest = [text for text in texts if text not in scores]
            scores |= zip(rest, self._by_words_or_vectors(question, rest), strict=True)
        except Outage as outage:
            self.on_outage(outage)
            return self.by_words.relevance(question, texts)
        return [scores[text] for text in texts]

    def _by_words_or_vectors(self, question: str, texts: Sequence[str]) -> list[float]:
        by_words = self.by_words.relevance(question, texts)
        if not texts or not any(asked := self.embedder.embed([question])[0]):
            return by_words
        cosines = (_cosine(asked, vector) for vector in self.embedder.embed(texts))
        return list(map(max, by_words, cosines))


def _cosine(one: Sequence[float], other: Sequence[float]) -> float:
    lengths = math.hypot(*one) * math.hypot(*other)
    return sum(a * b for a, b in zip(one, other, strict=True)) / lengths if lengths else 0.0
