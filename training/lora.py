"""The model with trainable low-rank updates beside its frozen 8-bit matrices."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from inference.entailment import deberta
from inference.entailment.deberta import Array
from inference.entailment.network import Network
from inference.onnx_graph import Graph
from inference.runtime import WordTable, cores, open_session

RANK = 24
FIRST_TRAINED_LAYER = 5

_LAYER_MATRICES = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
# The published head is sure of itself far beyond its accuracy on legal text.
_HEAD_DAMPING = 0.3


class _Product:
    """A product with a fixed matrix in 8 bits: twice as fast as float32, and as coarse as in service."""

    def __init__(self, matrix: Array, *bias: Array) -> None:
        graph = Graph({}, deberta.EPSILON)
        output = graph.multiply_by_token(graph.input("x", np.float32, "tokens", len(matrix)), matrix, *bias)
        self._session = open_session(graph.serialise(output), cores())

    def __call__(self, x: Tensor) -> Tensor:
        return torch.from_numpy(self._session.run(None, {"x": x.detach().contiguous().numpy()})[0])


class _Frozen(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, forward: _Product, backward: _Product) -> Tensor:
        context.product = backward
        return forward(x)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.product(gradients[0]), None, None


class TrainableNetwork(Network):
    def __init__(self, base: Mapping[str, Array], words: WordTable) -> None:
        super().__init__(base, words)
        self.trained = _new_head(self.weights)
        self._products: dict[str, tuple[_Product, _Product | None]] = {}
        self._add("pooler.dense", trained=True)
        for layer in range(deberta.LAYERS):
            for matrix in _LAYER_MATRICES:
                self._add(f"encoder.layer.{layer}.{matrix}", trained=layer >= FIRST_TRAINED_LAYER)
        for tensor in self.trained.values():
            tensor.requires_grad_()
        self.weights.update(self.trained)

    def _add(self, name: str, *, trained: bool) -> None:
        matrix = self.weights.pop(f"{name}.weight").numpy()
        self._products[name] = (
            _Product(matrix.T, self.weights[f"{name}.bias"].numpy()),
            _Product(matrix) if trained else None,
        )
        if trained:
            outputs, inputs = matrix.shape
            self.trained[f"{name}.down"] = torch.randn(RANK, inputs) * inputs**-0.5
            self.trained[f"{name}.up"] = torch.zeros(outputs, RANK)

    def linear(self, x: Tensor, name: str) -> Tensor:
        y: Tensor = _Frozen.apply(x, *self._products[name])
        if f"{name}.up" not in self.trained:
            return y
        return y.addmm_(x @ self.trained[f"{name}.down"].T, self.trained[f"{name}.up"].T)

    @torch.no_grad()
    def resume(self, adapter: Mapping[str, Array], share: float = 1.0) -> None:
        for name, tensor in self.trained.items():
            tensor.lerp_(torch.from_numpy(adapter[name]).float(), share)

    def adapter(self) -> dict[str, Any]:
        return {name: tensor.detach().numpy().astype(np.float16) for name, tensor in self.trained.items()}


def _new_head(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Starts both logits from the published head's "entailment rather than neutral or contradiction"."""
    entailment, neutral, contradiction = weights["classifier.weight"] * _HEAD_DAMPING
    supported = entailment - (neutral + contradiction) / 2
    return {"head.weight": torch.stack([supported, -supported / 2]), "head.bias": torch.tensor([0.0, -2.0])}
