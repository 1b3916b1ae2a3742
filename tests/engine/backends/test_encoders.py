import json
import math

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from engine.backends.encoders.models import SentenceEmbedder
from engine.backends.llm.embeddings import ServerEmbedder
from engine.backends.llm.server import Server
from engine.errors import Outage

SIZE, HEADS = 32, 4
WORDS = ["[UNK]", "tea", "costs", "four", "pounds"]


@pytest.fixture
def weights(tmp_path):
    """Of a small random checkpoint in `tmp_path`."""
    rng, layer = np.random.default_rng(1), "encoder.layer.0"
    tables = {"word": len(WORDS), "position": 16, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (n, SIZE) for name, n in tables.items()}
    attention = [f"attention.self.{name}" for name in ("query", "key", "value")]
    for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
        shapes |= {f"{layer}.{name}.weight": (SIZE, SIZE), f"{layer}.{name}.bias": (SIZE,)}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (SIZE,), f"{name}.LayerNorm.bias": (SIZE,)}
    made = {name: rng.normal(0, 0.5, shape).astype("f4") for name, shape in shapes.items()}
    save_file(made, tmp_path / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 1, "num_attention_heads": HEADS}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text(json.dumps({"word_embedding_dimension": SIZE}))
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    return made


def by_the_paper(weights, ids):
    def linear(x, name):
        return (
            x @ weights[f"encoder.layer.0.{name}.weight"].T
            + weights[f"encoder.layer.0.{name}.bias"]
        )

    def normalized(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, place, kind = (
        weights[f"embeddings.{name}_embeddings.weight"]
        for name in ("word", "position", "token_type")
    )
    x = normalized(word[ids] + place[: len(ids)] + kind[0], "embeddings")
    query, key, value = (
        linear(x, f"attention.self.{name}").reshape(len(ids), HEADS, -1).swapaxes(0, 1)
        for name in ("query", "key", "value")
    )
    odds = np.exp(query @ key.swapaxes(1, 2) / math.sqrt(SIZE / HEADS))
    attended = (odds / odds.sum(-1, keepdims=True) @ value).swapaxes(0, 1).reshape(len(ids), -1)
    x = normalized(
        x + linear(attended, "attention.output.dense"), "encoder.layer.0.attention.output"
    )
    inner = linear(x, "intermediate.dense")
    inner = inner * (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
    return normalized(x + linear(inner, "output.dense"), "encoder.layer.0.output").mean(0)


def test_the_graph_computes_what_bert_does(tmp_path, weights):
    [vector] = SentenceEmbedder(tmp_path, 1).embed(["tea costs four pounds"])
    assert vector == pytest.approx(by_the_paper(weights, [1, 2, 3, 4]), abs=0.05)


def test_a_text_s_vector_does_not_depend_on_its_neighbours_or_on_what_is_cut_off(tmp_path, weights):
    embed = SentenceEmbedder(tmp_path, 2).embed
    assert embed(["tea " * 16]) == embed(["four pounds", "tea " * 900])[1:]


def test_an_english_model_gives_chinese_no_vector(tmp_path, weights):
    assert SentenceEmbedder(tmp_path, 1).embed(["茶的价格是四英镑"]) == [[0] * SIZE]


def test_a_server_s_vectors_come_back_in_the_order_of_the_texts(model_server):
    rows = [{"index": 1, "embedding": [2]}, {"embedding": [1]}]
    model_server.intercept = lambda _: (200, {"data": rows})
    assert ServerEmbedder(Server(model_server.url), "e").embed(["a", "b"]) == [[1], [2]]
    assert model_server.requests == [{"model": "e", "input": ["a", "b"]}]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((404, "no such model"), "404: no such model"),
        ((200, "<html>"), "holds none"),
        ((200, {"data": []}), "does not fit"),
    ],
)
def test_a_server_that_gives_no_vectors_is_named(model_server, reply, cause):
    model_server.intercept = lambda _: reply
    with pytest.raises(Outage, match=cause):
        ServerEmbedder(Server(model_server.url), "e").embed(["a"])
