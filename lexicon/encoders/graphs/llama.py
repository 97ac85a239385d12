"""Llama and its like: texts of equally many tokens, read after one whose keys and values are given.

The caller gives each token's position and what it may see, so the tokens may form a tree as well as a line.
"""

from functools import partial
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto

from lexicon.encoders.graphs.builder import RUNTIME, Graph, Weights

_SPREAD = 64
_STATE_DEPTH = 7 / 8  # the layers after this say more of the next token's spelling, and less of its meaning
_GUESSES = 64
_TEMPERATURE = 3  # the likeliest token is seldom the right one, but the likely ones surround it


def build(graph: Graph, path: str, config: Any) -> ModelProto:
    weights, op, linear = Weights(path, "model"), graph.op, partial(graph.linear, spread=_SPREAD)
    heads = config["num_attention_heads"]
    shared = config.get("num_key_value_heads") or heads
    size = config.get("head_dim") or config["hidden_size"] // heads

    ids = graph.input("ids", np.int64, ["texts", "tokens"])
    positions = graph.input("positions", np.int64, ["tokens"])
    mask = graph.input("mask", np.float32, ["tokens", "all"])
    wanted = graph.input("wanted", np.int64, ["wanted"])
    outputs = {}

    base = (config.get("rope_parameters") or config).get("rope_theta", 10_000)
    rates = np.tile(float(base) ** -(np.arange(0, size, 2) / size), 2).astype(np.float32)
    angles = op("Mul", op("Unsqueeze", op("Cast", positions, to=TensorProto.FLOAT), [1]), rates)
    cosines, sines = op("Cos", angles), op("Sin", angles)
    quarter_turn = np.kron([[0, 1], [-1, 0]], np.eye(size // 2)).astype(np.float32)

    def norm(value: str, name: str) -> str:
        epsilon = config.get("rms_norm_eps", 1e-6)
        return op("SimplifiedLayerNormalization", value, weights[f"{name}.weight"], epsilon=epsilon)

    def remembered(name: str, new: str) -> str:
        outputs[f"new {name}"] = new
        past = graph.input(name, np.float32, [shared, "past", size])
        return op("Concat", op("Expand", past, for_each_text), new, axis=2)

    def attention(value: str, name: str) -> str:
        joined = linear(value, *weights.joined(*(f"{name}.{part}_proj" for part in "qkv")))
        by_head = op("Transpose", op("Reshape", joined, [0, 0, -1, size]), perm=[0, 2, 1, 3])
        plain, values = graph.split(by_head, [heads + shared, shared], axis=1)
        turned = op("Add", op("Mul", plain, cosines), op("Mul", op("MatMul", plain, quarter_turn), sines))
        queries, keys = graph.split(turned, [heads, shared], axis=1)
        keys, values = remembered(f"{name} keys", keys), remembered(f"{name} values", values)
        # The heads that share keys are read as one head with more tokens.
        queries = op("Reshape", queries, [0, shared, -1, size])
        scores = op("FusedMatMul", queries, keys, transB=1, alpha=size**-0.5, domain=RUNTIME)
        mixed = op("MatMul", op("Softmax", op("Add", scores, masks)), values)
        by_token = op("Transpose", op("Reshape", mixed, [0, heads, -1, size]), perm=[0, 2, 1, 3])
        return linear(op("Reshape", by_token, [0, 0, -1]), *weights.joined(f"{name}.o_proj"))

    def feed_forward(value: str, name: str) -> str:
        joined = linear(value, *weights.joined(f"{name}.gate_proj", f"{name}.up_proj"))
        gate, up = graph.split(joined, [config["intermediate_size"]] * 2, axis=2)
        inner = op("Mul", op("QuickGelu", gate, alpha=1.0, domain=RUNTIME), up)  # with this alpha, SiLU
        return linear(inner, *weights.joined(f"{name}.down_proj"))

    masks = op("Tile", mask, [heads // shared, 1])
    for_each_text = op("Concat", op("Shape", ids, end=1), [1, 1, 1], axis=0)
    embedded = graph.table(weights["embed_tokens.weight"])
    state = embedded(ids)
    for number in range(config["num_hidden_layers"]):
        layer = f"layers.{number}"
        state = op("Add", state, attention(norm(state, f"{layer}.input_layernorm"), f"{layer}.self_attn"))
        normed = norm(state, f"{layer}.post_attention_layernorm")
        state = op("Add", state, feed_forward(normed, f"{layer}.mlp"))
        if number < _STATE_DEPTH * config["num_hidden_layers"]:
            late = state
    head = weights["lm_head.weight" if "lm_head.weight" in weights else "embed_tokens.weight"]
    logits = linear(norm(op("Gather", state, wanted, axis=1), "norm"), head)
    likeliest, tokens = graph.largest(op("Gather", logits, [-1], axis=1), _GUESSES)
    shares = op("Softmax", op("Div", likeliest, np.float32(_TEMPERATURE)))
    outputs |= {
        "following": op("LogSoftmax", logits),
        "state": op("Gather", late, -1, axis=1),
        "guess": op("Squeeze", op("MatMul", shares, embedded(op("Squeeze", tokens, [1]))), [1]),
    }
    return graph.model(outputs)
