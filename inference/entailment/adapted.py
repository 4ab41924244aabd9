"""The default entailment model with HCP's legal adapter."""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from safetensors.numpy import load_file

from inference.entailment import deberta, quantised
from inference.entailment.deberta import Array
from inference.entailment.pairs import Pair, lay_out
from inference.entailment.types import Entailment, EntailmentRequest
from inference.hub import derived, fingerprint, has_cuda
from inference.runtime import WordTable, read_tokenizer

ADAPTER = Path(__file__).with_name("adapter.safetensors")

# A claim with no token at all has nothing that could be supported.
_NOTHING_READ = Entailment(support=-10.0, doubt=10.0)
# Neighbouring words join the most doubted one while their logit is within this of it.
_DOUBT_MARGIN = 1.5

logger = logging.getLogger(__name__)


class Network(Protocol):
    def run(self, pairs: Sequence[Pair]) -> list[Array]: ...


class AdaptedModel:
    def __init__(self, folder: Path, adapter: Path = ADAPTER) -> None:
        self.version = _version(adapter)
        self._tokenizer = read_tokenizer(folder)
        self._network = _network(folder, adapter)

    def read(self, requests: Sequence[EntailmentRequest]) -> list[Entailment]:
        parts = [lay_out(request, self._tokenizer) for request in requests]
        # The longest go first, so that no core is left alone with one at the end.
        pairs = sorted({pair for pairs in parts for pair in pairs}, key=lambda pair: -len(pair.ids))
        readings = dict(zip(pairs, map(_entailment, pairs, self._network.run(pairs)), strict=True))
        return [
            min((readings[pair] for pair in pairs), key=lambda part: part.support, default=_NOTHING_READ)
            for pairs in parts
        ]


def _entailment(pair: Pair, logits: Array) -> Entailment:
    doubts = logits[pair.claim_rows, 1]
    first = last = int(doubts.argmax())
    near = doubts >= doubts.max() - _DOUBT_MARGIN
    while first > 0 and near[first - 1]:
        first -= 1
    while last + 1 < len(doubts) and near[last + 1]:
        last += 1
    doubted = (pair.claim_spans[first][0], pair.claim_spans[last][1])
    return Entailment(float(logits[0, 0]), float(doubts.max()), doubted)


def converted(folder: Path, adapter: Path = ADAPTER) -> Path:
    def convert(target: Path) -> None:
        logger.info("Converting the entailment model to 8 bits (once)")
        (target / "model.onnx").write_bytes(quantised.convert(_merged(folder, adapter), deberta.NARROW_LAYER))

    key = ("entailment", fingerprint(folder), _version(adapter), quantised.GRAPH_VERSION)
    return derived(key, convert) / "model.onnx"


def _network(folder: Path, adapter: Path) -> Network:
    words = WordTable(folder, deberta.PREFIX)
    if has_cuda():
        from inference.entailment import network

        return network.Network(_merged(folder, adapter), words, "cuda")
    return quantised.QuantisedNetwork(converted(folder, adapter), words)


def _merged(folder: Path, adapter: Path) -> dict[str, Array]:
    return deberta.merge(deberta.read_base(folder), load_file(adapter))


def _version(adapter: Path) -> str:
    return hashlib.sha256(adapter.read_bytes()).hexdigest()[:12]
