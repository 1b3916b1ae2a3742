"""The embedder and the reranker, each of which spreads its texts over the cores."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from engine.backends.encoders.bert import Bert, Floats
from engine.language import is_chinese

_MAX_TOKENS = 256
_MAX_RERANKED_TOKENS = 192  # most passages fit, and a person is waiting
# English models have a few hundred Chinese characters in their vocabulary, and not this common one.
_CHINESE_TOKEN = "据"


class SentenceEmbedder:
    """For a checkpoint in the layout of sentence-transformers."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._bert = Bert(folder, _MAX_TOKENS)
        self._threads = ThreadPoolExecutor(threads)
        pooling = json.loads((folder / "1_Pooling/config.json").read_bytes())
        self._size = int(pooling["word_embedding_dimension"])
        self._takes_first = bool(pooling.get("pooling_mode_cls_token"))

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """All zeros for Chinese, if the model cannot read it."""
        longest_first = sorted(texts, key=len, reverse=True)  # so that the threads end together
        made = dict(zip(longest_first, self._threads.map(self._vector, longest_first), strict=True))
        return [made[text].tolist() for text in texts]

    def _vector(self, text: str) -> Floats:
        if is_chinese(text) and not self._bert.knows(_CHINESE_TOKEN):
            return np.zeros(self._size, np.float32)
        states = self._bert.states(text)
        vector: Floats = states[0] if self._takes_first else states.mean(axis=0)
        return vector


class CrossEncoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._bert = Bert(folder, _MAX_RERANKED_TOKENS)
        self._threads = ThreadPoolExecutor(threads)
        if "classifier.weight" not in self._bert.head:
            raise ValueError("it is not a cross-encoder")

    def logits(self, pairs: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        return [{"relevance": logit} for logit in self._threads.map(self._logit, pairs)]

    def _logit(self, pair: Sequence[str]) -> float:
        head, first = self._bert.head, self._bert.states(tuple(pair))[0]
        pooled = np.tanh((head["pooler.dense.weight"] * first).sum(1) + head["pooler.dense.bias"])
        return float((head["classifier.weight"][0] * pooled).sum() + head["classifier.bias"][0])
