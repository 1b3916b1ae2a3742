"""A BERT checkpoint as an 8-bit ONNX graph, made as it is loaded.

Few publishers offer ONNX files, and every one offers safetensors.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from engine.backends.encoders.onnx_graph import INPUT, Graph

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]

# With all 8 bits, sums overflow on x86 processors that have no VNNI instructions.
_LARGEST_WEIGHT = 63
_FLOATS = {"F32": "<f4", "F16": "<f2"}


class Bert:
    """Reads one text at a time on the calling thread.

    A batch would spend time on padding, and be rounded as a whole, so that a text's result would
    depend on its neighbours.
    """

    def __init__(self, folder: Path, max_tokens: int) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise ValueError("it is not a BERT model")
        weights = _mapped(folder / "model.safetensors")
        self._words = weights["embeddings.word_embeddings.weight"]
        self._places = weights["embeddings.position_embeddings.weight"].astype(np.float32)
        self._types = weights["embeddings.token_type_embeddings.weight"].astype(np.float32)
        self.head = {n: w for n, w in weights.items() if n.startswith(("pooler.", "classifier."))}
        self._tokenizer = _tokenizer(folder / "tokenizer.json", min(max_tokens, len(self._places)))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(_model(weights, config), options)

    def knows(self, token: str) -> bool:
        return self._tokenizer.token_to_id(token) is not None

    def states(self, text: str | tuple[str, ...]) -> Floats:
        """A vector for each token of a text, or of a pair of texts."""
        [tokens] = self._tokenizer.encode_batch([text])
        ids = tokens.ids
        summed = self._words[ids] + self._places[: len(ids)] + self._types[tokens.type_ids]
        states: Floats = self._session.run(None, {INPUT: summed[np.newaxis]})[0][0]
        return states


def _tokenizer(file: Path, max_tokens: int) -> Any:
    """In a way that tokenizers 1 takes, and so does the 0.23 that the local extra needs."""
    cut = {"direction": "Right", "max_length": max_tokens, "strategy": "LongestFirst", "stride": 0}
    described = json.loads(file.read_bytes()) | {"padding": None, "truncation": cut}
    tokenizer = Tokenizer.from_str(json.dumps(described))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _mapped(file: Path) -> Weights:
    """Read from disk as they are needed. A multilingual model's words alone take 384 MB."""
    data = np.asarray(np.memmap(file, mode="r"))
    body = 8 + int.from_bytes(data[:8].tobytes(), "little")
    listed = json.loads(data[8:body].tobytes())
    return {
        name.removeprefix("bert."): data[body:][slice(*one["data_offsets"])]
        .view(_FLOATS[one["dtype"]])
        .reshape(one["shape"])
        for name, one in listed.items()
        if one.get("dtype") in _FLOATS
    }


def _model(weights: Weights, config: Mapping[str, Any]) -> bytes:
    graph = Graph()

    def linear(value: str, name: str) -> str:
        matrix = weights[f"{name}.weight"].astype(np.float32).T
        scale = np.abs(matrix).max(axis=0).clip(1e-12) / _LARGEST_WEIGHT
        rounded = (matrix / scale).round().astype(np.int8)
        return graph.add(
            "DynamicQuantizeMatMul", value, rounded, scale, "", weights[f"{name}.bias"]
        )

    def normalized(value: str, added: str, name: str) -> str:
        gain, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = float(config["layer_norm_eps"])
        return graph.add("SkipLayerNormalization", value, added, gain, bias, epsilon=epsilon)

    # Normalizing a value's double gives the same as normalizing the value.
    hidden = normalized(INPUT, INPUT, "embeddings")
    for layer in (f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])):
        asked = (linear(hidden, f"{layer}.attention.self.{n}") for n in ("query", "key", "value"))
        attended = graph.add("MultiHeadAttention", *asked, num_heads=config["num_attention_heads"])
        attended = linear(attended, f"{layer}.attention.output.dense")
        hidden = normalized(attended, hidden, f"{layer}.attention.output")
        inner = graph.add("Gelu", linear(hidden, f"{layer}.intermediate.dense"))
        hidden = normalized(linear(inner, f"{layer}.output.dense"), hidden, f"{layer}.output")
    return graph.as_model(hidden)
