"""Models that score a pair of texts: entailment and relevance."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

_BATCH = 4


class PairClassifier:
    def __init__(self, folder: Path, threads: int) -> None:
        torch.set_num_threads(threads)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self._network = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
        _widen(self._network)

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


def _widen(network: Any) -> None:
    """To the 32-bit floats that CPUs are fast with.

    The word table is half of the weights and is only looked up, so it stays as stored, mapped from
    its file, and the few rows that are used are widened as they pass. That saves 0.5 GB.
    """
    words = network.get_input_embeddings()
    table, words.weight.data = words.weight.data, torch.empty(0)
    network.float()
    words.weight.data = table
    words.register_forward_hook(lambda _module, _ids, rows: rows.float())
