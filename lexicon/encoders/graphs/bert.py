"""BERT and RoBERTa: from texts of equally many tokens to a vector for each token."""

from typing import Any

import numpy as np
from onnx import ModelProto

from lexicon.encoders.graphs.builder import RUNTIME, Graph, Weights


def build(graph: Graph, path: str, config: Any) -> ModelProto:
    is_bert = config["model_type"] == "bert"
    weights, op = Weights(path, "bert" if is_bert else "roberta"), graph.op
    heads, width = config["num_attention_heads"], config["hidden_size"]

    def norm(value: str, name: str) -> str:
        scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return op("LayerNormalization", value, scale, shift, epsilon=config.get("layer_norm_eps", 1e-12))

    def dense(value: str, name: str) -> str:
        return graph.linear(value, *weights.joined(f"{name}.dense"))

    def attention(value: str, name: str) -> str:
        joined = graph.linear(value, *weights.joined(f"{name}.query", f"{name}.key", f"{name}.value"))
        by_head = op("Transpose", op("Reshape", joined, [0, 0, 3 * heads, -1]), perm=[0, 2, 1, 3])
        queries, keys, values = graph.split(by_head, [heads] * 3, axis=1)
        scores = op("FusedMatMul", queries, keys, transB=1, alpha=(width // heads) ** -0.5, domain=RUNTIME)
        mixed = op("MatMul", op("Softmax", scores), values)
        return op("Reshape", op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, width])

    ids = graph.input("input_ids", np.int64, ["texts", "tokens"])
    first = 0 if is_bert else config.get("pad_token_id", 1) + 1
    places = weights["embeddings.position_embeddings.weight"][first:]
    places = places + weights["embeddings.token_type_embeddings.weight"][0]
    words = graph.table(weights["embeddings.word_embeddings.weight"])(ids)
    state = norm(op("Add", words, op("Slice", places, [0], op("Shape", ids, start=1))), "embeddings")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        attended = dense(attention(state, f"{layer}.attention.self"), f"{layer}.attention.output")
        state = norm(op("Add", state, attended), f"{layer}.attention.output")
        inner = op("Gelu", dense(state, f"{layer}.intermediate"), domain=RUNTIME)
        state = norm(op("Add", state, dense(inner, f"{layer}.output")), f"{layer}.output")
    return graph.model({"last_hidden_state": state})
