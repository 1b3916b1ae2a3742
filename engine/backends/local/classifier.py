"""Runs any model that scores a pair of texts, such as the passage ranker, through transformers."""

from collections.abc import Sequence
from pathlib import Path

import torch
import transformers

_BATCH = 4


class PairClassifier:
    def __init__(self, folder: Path, threads: int) -> None:
        torch.set_num_threads(threads)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self._network = transformers.AutoModelForSequenceClassification.from_pretrained(
            folder, dtype="float32"
        )

    def logits(self, pairs: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        """Each pair's logits, by label."""
        labels = self._network.config.id2label
        # Pairs of like length share a batch, so that little time goes on padding.
        order = sorted(range(len(pairs)), key=lambda i: len(pairs[i][0]) + len(pairs[i][1]))
        scored: dict[int, dict[str, float]] = {}
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            inputs = self._tokenizer(
                [pairs[i][0] for i in batch],
                [pairs[i][1] for i in batch],
                truncation=True,
                max_length=512,
                padding=True,
                return_tensors="pt",
            )
            with torch.inference_mode():
                rows = self._network(**inputs).logits.tolist()
            for i, row in zip(batch, rows, strict=True):
                scored[i] = {labels[n].lower(): logit for n, logit in enumerate(row)}
        return [scored[i] for i in range(len(pairs))]
