"""The shape of the adapted mDeBERTa, shared by its PyTorch form and its 8-bit ONNX form.

It differs from the published model in three ways. Relative positions are projected once, with the original
weights. From NARROW_LAYER up only [CLS] and the hypothesis go on, since the evidence has been read by then.
And the head gives two logits a token: "the claim is supported", read at [CLS], and "this word is wrong".
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inference.runtime import read_weights

Array = NDArray[np.float32]

PREFIX = "deberta."
LAYERS = 12
NARROW_LAYER = 9
HEADS = 12
HEAD_WIDTH = 64
WIDTH = HEADS * HEAD_WIDTH
EPSILON = 1e-7
MOST_TOKENS = 512
# Three terms are summed in each attention score: content to content, to position, and position to content.
ATTENTION_SCALE = (3 * HEAD_WIDTH) ** -0.5
_BUCKETS = 256


def read_base(folder: Path) -> dict[str, Array]:
    """The published weights, plus each layer's projected positions as [head, width, bucket]."""
    weights = read_weights(folder, PREFIX)
    table = weights["encoder.rel_embeddings.weight"]
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + EPSILON)
    table = table * weights["encoder.LayerNorm.weight"] + weights["encoder.LayerNorm.bias"]
    for layer in range(LAYERS):
        for part in ("key_proj", "query_proj"):
            name = f"encoder.layer.{layer}.attention.self.{part}"
            projected = table @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
            weights[f"{name}.positions"] = np.ascontiguousarray(projected.T).reshape(HEADS, HEAD_WIDTH, -1)
    return weights


def merge(base: Mapping[str, Array], adapter: Mapping[str, Array]) -> dict[str, Array]:
    """Adds each low-rank update to its matrix. The adapter's other tensors are taken as they are."""
    merged = {**base, **{name: tensor.astype(np.float32) for name, tensor in adapter.items()}}
    for name in [name.removesuffix(".up") for name in adapter if name.endswith(".up")]:
        merged[f"{name}.weight"] = base[f"{name}.weight"] + merged.pop(f"{name}.up") @ merged.pop(f"{name}.down")
    return merged


@cache
def position_buckets() -> NDArray[np.int64]:
    """For each query and key, the row of the position table: exact when near, logarithmic when far."""
    positions = np.arange(MOST_TOKENS)
    distance = positions[:, None] - positions[None, :]
    near = _BUCKETS // 2
    growth = np.log(np.maximum(np.abs(distance), near) / near) / np.log((MOST_TOKENS - 1) / near)
    far = np.sign(distance) * (np.ceil(growth * (near - 1)) + near)
    buckets = np.where(np.abs(distance) <= near, distance, far) + _BUCKETS
    return np.minimum(buckets, 2 * _BUCKETS - 1).astype(np.int64)
