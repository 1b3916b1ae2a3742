"""Runs a DeBERTa-v3 entailment model (He et al. 2021), for inference alone.

The library's own version projects all 512 relative positions again in every layer of every call,
and pads. Here the positions are projected once, the pairs of a batch lie end to end, and the dense
layers are 8-bit. A large model then keeps pace with a base one in the library.
"""

import ctypes
import json
import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from engine.backends.local.dense import Layer, exact, fast

_LONGEST = 512  # tokens in a pair
_TOKENS_PER_BATCH = 1000


class _Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self._file = folder / "model.safetensors"

    def mapped(self, name: str) -> Tensor:
        """Opened each time: what was read through a mapping stays resident until it is closed."""
        with safe_open(self._file, "pt") as tensors:
            tensor: Tensor = tensors.get_tensor(name)
        return tensor

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.mapped(f"{name}.weight").float(), self.mapped(f"{name}.bias").float()

    def norm(self, name: str) -> Layer:
        weight, bias = self.pair(f"{name}.LayerNorm")
        return partial(
            functional.layer_norm,
            normalized_shape=weight.shape,
            weight=weight,
            bias=bias,
            eps=self.config["layer_norm_eps"],
        )


class _Block:
    def __init__(self, stored: _Checkpoint, name: str, positions: Tensor) -> None:
        self._heads = stored.config["num_attention_heads"]
        query, key, value = (
            stored.pair(f"{name}.attention.self.{part}_proj") for part in ("query", "key", "value")
        )
        # A score is the sum of three products, and each has a query in it.
        scale = (3 * positions.shape[1] / self._heads) ** -0.5
        query = query[0] * scale, query[1] * scale
        self._position_queries, self._position_keys = (
            exact(*part)(positions).view(len(positions), self._heads, -1).transpose(0, 1).half()
            for part in (query, key)
        )
        self._project = fast(*map(torch.cat, zip(query, key, value, strict=True)))
        self._merge = fast(*stored.pair(f"{name}.attention.output.dense"))
        self._first_norm = stored.norm(f"{name}.attention.output")
        self._widen = fast(*stored.pair(f"{name}.intermediate.dense"))
        self._narrow = fast(*stored.pair(f"{name}.output.dense"))
        self._second_norm = stored.norm(f"{name}.output")

    def __call__(
        self, tokens: Tensor, distances: Sequence[Tensor], keep: list[int] | slice
    ) -> Tensor:
        positions = self._position_queries.float(), self._position_keys.float()
        pairs = zip(
            torch.split(self._project(tokens), list(map(len, distances))), distances, strict=True
        )
        attended = torch.cat([self._attend(*pair, *positions) for pair in pairs])
        tokens = self._first_norm(self._merge(attended[keep]).add_(tokens[keep]))
        return self._second_norm(self._narrow(functional.gelu(self._widen(tokens))).add_(tokens))

    def _attend(self, pair: Tensor, distances: Tensor, queries: Tensor, keys: Tensor) -> Tensor:
        query, key, value = pair.view(len(pair), 3, self._heads, -1).permute(1, 2, 0, 3)
        used = slice(int(distances[0, -1]), int(distances[-1, 0]) + 1)
        rows = (distances - used.start).expand(self._heads, -1, -1)
        bias = (query @ keys[:, used].mT).gather(2, rows)
        bias += (queries[:, used] @ key.mT).gather(1, rows)
        attended = functional.scaled_dot_product_attention(
            query[None], key[None], value[None], bias[None], scale=1.0
        )
        return attended[0].transpose(0, 1).flatten(1)


class Deberta:
    def __init__(self, folder: Path, threads: int) -> None:
        torch.set_num_threads(threads)
        stored = _Checkpoint(folder)
        self._labels = {int(n): label.lower() for n, label in stored.config["id2label"].items()}
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)
        # A third of the weights, and only looked up, so it stays in its file.
        self._words = stored.mapped("deberta.embeddings.word_embeddings.weight")
        self._norm = stored.norm("deberta.embeddings")
        positions = stored.mapped("deberta.encoder.rel_embeddings.weight").float()
        positions = stored.norm("deberta.encoder")(positions)
        self._distances = _distances(stored.config["position_buckets"])
        self._blocks = []
        for number in range(stored.config["num_hidden_layers"]):
            self._blocks.append(_Block(stored, f"deberta.encoder.layer.{number}", positions))
            _return_freed_memory()
        self._pool = exact(*stored.pair("pooler.dense"))
        self._classify = exact(*stored.pair("classifier"))

    def logits(self, pairs: Sequence[Sequence[str]]) -> list[dict[str, float]]:
        """Each pair's logits, by label."""
        encoded = [self._tokenizer.encode(first, second).ids for first, second in pairs]
        rows = (row for batch in _batches(encoded) for row in self._run(batch).tolist())
        return [{self._labels[n]: logit for n, logit in enumerate(row)} for row in rows]

    @torch.inference_mode()
    def _run(self, batch: Sequence[list[int]]) -> Tensor:
        tokens = self._norm(self._words[[token for ids in batch for token in ids]].float())
        distances = [self._distances[: len(ids), : len(ids)] for ids in batch]
        for block in self._blocks[:-1]:
            tokens = block(tokens, distances, slice(None))
        # The verdict is read from each pair's first token.
        firsts = list(accumulate(map(len, batch[:-1]), initial=0))
        tokens = self._blocks[-1](tokens, distances, firsts)
        return self._classify(functional.gelu(self._pool(tokens)))


def _return_freed_memory() -> None:
    """glibc would keep the 0.3 GB of floats that the weights pass through."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _distances(buckets: int) -> Tensor:
    """For each two tokens, their row among the positions: exact if near, logarithmic if far."""
    apart = torch.arange(_LONGEST)[:, None] - torch.arange(_LONGEST)
    near = buckets // 2
    share = (apart.abs().clamp(min=near) / near).log() / math.log((_LONGEST - 1) / near)
    far = ((share * (near - 1)).ceil().long() + near) * apart.sign()
    return (torch.where(apart.abs() <= near, apart, far) + buckets).clamp(0, 2 * buckets - 1)


def _batches(encoded: Sequence[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for ids in encoded:
        if batch and sum(map(len, batch)) + len(ids) > _TOKENS_PER_BATCH:
            yield batch
            batch = []
        batch.append(ids)
    if batch:
        yield batch
