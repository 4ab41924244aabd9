"""The adapted model as an 8-bit ONNX graph, for the processor. It mirrors `network.py`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inference import precedence
from inference.entailment import deberta
from inference.entailment.deberta import Array
from inference.entailment.pairs import Pair
from inference.onnx_graph import Graph
from inference.runtime import WordTable, cores, in_parallel, open_session

GRAPH_VERSION = "1"


class QuantisedNetwork:
    def __init__(self, graph: Path, words: WordTable) -> None:
        self._session = open_session(graph, cores())
        self._words = words

    def run(self, pairs: Sequence[Pair]) -> list[Array]:
        if precedence.is_background.get():
            return [self._logits_when_clear(pair) for pair in pairs]
        return in_parallel(self._logits, pairs)

    def _logits_when_clear(self, pair: Pair) -> Array:
        precedence.wait_until_clear()
        return self._logits(pair)

    def _logits(self, pair: Pair) -> Array:
        words = self._words.look_up(pair.ids)
        buckets = deberta.position_buckets()[: len(words), : len(words)]
        inputs = {"words": words, "buckets": np.ascontiguousarray(buckets), "kept": np.array(pair.kept)}
        logits: Array = self._session.run(None, inputs)[0]
        return logits


@dataclass(frozen=True)
class _Positions:
    """The rows of the position table that a layer uses, and which of them each pair of tokens takes."""

    start: str
    stop: str
    index: str

    @classmethod
    def of(cls, graph: Graph, buckets: str) -> "_Positions":
        flat = graph.op("Reshape", buckets, [-1])
        start = graph.op("ReduceMin", flat)
        index = graph.op("Expand", graph.op("Sub", buckets, start), [deberta.HEADS, 1, 1])
        return cls(start, graph.op("Add", graph.op("ReduceMax", flat), [1]), index)


def convert(weights: Mapping[str, Array], narrow_layer: int) -> bytes:
    graph = Graph(weights, deberta.EPSILON)
    x = graph.norm(graph.input("words", np.float32, "tokens", deberta.WIDTH), "embeddings.LayerNorm")
    buckets = graph.input("buckets", np.int64, "tokens", "tokens")
    kept = graph.input("kept", np.int64, "kept")
    positions = _Positions.of(graph, buckets)
    for layer in range(deberta.LAYERS):
        context = x
        if layer == narrow_layer:
            x, buckets = graph.op("Gather", x, kept), graph.op("Gather", buckets, kept)
            positions = _Positions.of(graph, buckets)
        elif layer == narrow_layer + 1:
            positions = _Positions.of(graph, graph.op("Gather", buckets, kept, axis=1))
        name = f"encoder.layer.{layer}"
        attended = _attend(graph, x, context, positions, f"{name}.attention.self")
        x = graph.finish_layer(attended, x, name, by_token=True)
    pooled = graph.op("Gelu", graph.linear(x, "pooler.dense"))
    return graph.serialise(graph.op("Gemm", pooled, weights["head.weight"], weights["head.bias"], transB=1))


def _attend(graph: Graph, x: str, context: str, positions: _Positions, name: str) -> str:
    def heads(tokens: str, part: str, order: list[int]) -> str:
        split = graph.op("Reshape", graph.linear(tokens, f"{name}.{part}"), [-1, deberta.HEADS, deberta.HEAD_WIDTH])
        return graph.op("Transpose", split, perm=order)

    def used(table: Array, axis: int) -> str:
        return graph.op("Slice", table, positions.start, positions.stop, [axis])

    query, key = heads(x, "query_proj", [1, 0, 2]), heads(context, "key_proj", [1, 2, 0])
    to_position = graph.op("MatMul", query, used(graph.weights[f"{name}.key_proj.positions"], 2))
    from_position = graph.op("MatMul", used(graph.weights[f"{name}.query_proj.positions"].mT, 1), key)
    scores = graph.op("MatMul", query, key)
    scores = graph.op("Add", scores, graph.op("GatherElements", to_position, positions.index, axis=2))
    scores = graph.op("Add", scores, graph.op("GatherElements", from_position, positions.index, axis=1))
    shares = graph.op("Softmax", graph.op("Mul", scores, np.float32(deberta.ATTENTION_SCALE)))
    attended = graph.op("MatMul", shares, heads(context, "value_proj", [1, 0, 2]))
    return graph.op("Reshape", graph.op("Transpose", attended, perm=[1, 0, 2]), [-1, deberta.WIDTH])
