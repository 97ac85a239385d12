"""Which models a graph can be made for. A family is a module of this folder, with a function `build`."""

from typing import Any

BERT, LLAMA = "bert", "llama"
FORMATS = {BERT: 1, LLAMA: 3}
"""Raised whenever a graph changes."""


def family_of(config: Any) -> str | None:
    kind, activation = config.get("model_type"), config.get("hidden_act")
    if kind in ("bert", "roberta", "xlm-roberta") and activation == "gelu":
        is_plain = config.get("position_embedding_type") in (None, "absolute")
        return BERT if is_plain and not config.get("is_decoder") else None
    if kind in ("llama", "qwen2") and activation == "silu":
        rope = config.get("rope_scaling") or config.get("rope_parameters") or {"rope_type": "default"}
        is_plain = rope.get("rope_type") == "default" and not config.get("quantization_config")
        return LLAMA if is_plain else None
    return None
