"""The default embedding model as an 8-bit ONNX graph."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from inference.hub import derived, fingerprint, has_cuda
from inference.onnx_graph import Graph
from inference.runtime import WordTable, in_parallel, open_session, read_weights

# Eight bits were checked against these weights only; any other model runs in full precision.
_FINGERPRINT = "1920ab4f2d486a09"

_GRAPH_VERSION = "1"
_LAYERS = 12
_HEADS = 12
_EPSILON = 1e-12
# The same vocabulary as tokenizer.json, in a fifth of the memory. Every process that searches holds a copy.
_PIECES = "sentencepiece.bpe.model"
# The model has four special tokens where SentencePiece has three, so the other ids are one higher.
_START, _END, _UNKNOWN = 0, 2, 3

logger = logging.getLogger(__name__)


class MiniLM:
    width = 384
    most_tokens = 128

    def __init__(self, folder: Path) -> None:
        self._session = open_session(converted(folder))
        self._words = WordTable(folder)
        self._pieces = SentencePieceProcessor(model_file=str(folder / _PIECES))

    def token_starts(self, text: str) -> list[int]:
        return [start for start, _ in self._pieces.encode(text, return_type="offset_mapping")["offsets"]]

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.concatenate(in_parallel(self._encode, texts))

    def _encode(self, text: str) -> NDArray[np.float32]:
        ids = [_START, *(piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)), _END]
        inputs = {"words": self._words.look_up(ids)[None], "positions": np.arange(len(ids))}
        vector: NDArray[np.float32] = self._session.run(None, inputs)[0]
        return vector


def applies_to(folder: Path) -> bool:
    return fingerprint(folder) == _FINGERPRINT and (folder / _PIECES).exists() and not has_cuda()


def converted(folder: Path) -> Path:
    return derived(("minilm", _FINGERPRINT, _GRAPH_VERSION), lambda target: _convert(folder, target)) / "model.onnx"


def _convert(folder: Path, target: Path) -> None:
    logger.info("Converting the embedding model to 8 bits (once)")
    weights = read_weights(folder)
    graph = Graph(weights, _EPSILON)
    table = weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    positions = graph.op("Gather", table, graph.input("positions", np.int64, "tokens"))
    words = graph.input("words", np.float32, 1, "tokens", MiniLM.width)
    x = graph.norm(graph.op("Add", words, positions), "embeddings.LayerNorm")
    for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
        parts = [graph.linear(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = graph.op("MultiHeadAttention", *parts, num_heads=_HEADS)
        x = graph.finish_layer(attended, x, layer, by_token=False)
    (target / "model.onnx").write_bytes(graph.serialise(graph.op("ReduceMean", x, [1], keepdims=0)))
