"""Rewrites a SmolLM-family checkpoint as a GGUF file that llama.cpp can serve."""

import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def is_convertible(config: dict[str, Any], tokenizer: dict[str, Any]) -> bool:
    """Other families need other tensor layouts or pre-tokenizers, and would write nonsense."""
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    return (
        config.get("model_type") == "llama"
        and not config.get("rope_scaling")
        and [step["type"] for step in steps] == ["Digits", "ByteLevel"]
    )


def convert(checkpoint: Path, target: Path) -> None:
    config = read_json(checkpoint / "config.json")
    partial = target.with_suffix(".partial")
    # Spooling to disk keeps one tensor in memory at a time.
    writer = gguf.GGUFWriter(partial, "llama", use_temp_file=True)
    _add_shape(writer, config)
    _add_vocabulary(writer, checkpoint, config)
    _add_tensors(writer, checkpoint, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(target)


def read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    tokenizer = read_json(checkpoint / "tokenizer.json")
    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(ids, key=ids.__getitem__)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(checkpoint / "tokenizer_config.json")["chat_template"])


def _add_tensors(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for shard in sorted(checkpoint.glob("*.safetensors")):
        with safe_open(shard, framework="pt") as tensors:
            for name in tensors.keys():  # noqa: SIM118 - safe_open is not a mapping
                weights = tensors.get_tensor(name).float().numpy()
                if head_count := heads.get(name.split(".")[-2]):
                    weights = _interleave_rotary_halves(weights, head_count)
                gguf_name = str(names.get_name(name, try_suffixes=(".weight",)))
                if weights.ndim == 1:
                    writer.add_tensor(gguf_name, weights)
                else:
                    packed = gguf.quantize(weights, QUANTISATION)
                    writer.add_tensor(gguf_name, packed, raw_dtype=QUANTISATION)


def _interleave_rotary_halves(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The hub stores each head's rotary pairs as two halves; llama.cpp wants them side by side."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, rows // heads // 2, columns).swapaxes(1, 2).reshape(rows, -1)
