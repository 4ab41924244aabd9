"""Builds ONNX graphs of transformer encoders with 8-bit weights, straight from their float weights.

A graph reads one unpadded sequence, so a text's result never depends on what it was batched with.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]

_RUNTIME_OPS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "FastGelu"}
# Without VNNI, x86 sums pairs of 8-bit products in 16 bits. Seven-bit weights cannot overflow that.
_LARGEST_WEIGHT = 63


class Graph:
    def __init__(self, weights: Weights, epsilon: float) -> None:
        self.weights = weights
        self.epsilon = epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []

    def input(self, name: str, dtype: type[np.generic], *shape: int | str) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node and names its output. An input that is not a name becomes a constant."""
        output = f"{kind}_{len(self._nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def multiply(self, x: str, matrix: NDArray[np.float32], *bias: NDArray[np.float32]) -> str:
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LARGEST_WEIGHT
        return self.op("DynamicQuantizeMatMul", x, np.rint(matrix / scale).astype(np.int8), scale, "", *bias)

    def multiply_by_token(self, x: str, matrix: NDArray[np.float32], *bias: NDArray[np.float32]) -> str:
        """Gives each token its own 8-bit range: in DeBERTa a few tokens peak fifty times above the rest."""
        lowest, highest = self.op("ReduceMin", x, [-1]), self.op("ReduceMax", x, [-1])
        spread = self.op("Max", self.op("Sub", highest, lowest), np.float32(1e-20))
        levelled = self.op("Mul", x, self.op("Reciprocal", spread))
        product = self.op("Mul", self.multiply(levelled, matrix), spread)
        return self.op("Add", product, *bias) if bias else product

    def linear(self, x: str, name: str) -> str:
        return self.multiply(x, self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"])

    def finish_layer(self, attended: str, residual: str, layer: str, *, by_token: bool) -> str:
        """All that follows attention, which BERT and DeBERTa share."""
        x = self._project_and_add(attended, residual, f"{layer}.attention.output", self.multiply)
        multiply = self.multiply_by_token if by_token else self.multiply
        inner = multiply(x, self.weights[f"{layer}.intermediate.dense.weight"].T)
        inner = self.op("FastGelu", inner, self.weights[f"{layer}.intermediate.dense.bias"])
        return self._project_and_add(inner, x, f"{layer}.output", multiply)

    def _project_and_add(self, x: str, residual: str, name: str, multiply: Callable[..., str]) -> str:
        projected = multiply(x, self.weights[f"{name}.dense.weight"].T, self.weights[f"{name}.dense.bias"])
        return self.norm(self.op("Add", projected, residual), f"{name}.LayerNorm")

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("LayerNormalization", x, scale, bias, epsilon=self.epsilon)

    def serialise(self, output: str) -> bytes:
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", self._inputs, [result], self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString())
