"""The adapted model in PyTorch, for CUDA and for training."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from grounding.verifier.scoring import deberta
from grounding.verifier.scoring.deberta import Array
from grounding.verifier.scoring.pairs import Pair


class Network:
    def __init__(self, weights: Mapping[str, Array], device: str = "cpu") -> None:
        self.device = device
        self.weights = {name: torch.from_numpy(array).to(device) for name, array in weights.items()}

    def run(self, words: Array, pair: Pair) -> Array:
        with torch.no_grad():
            return self.logits(words, pair).cpu().numpy()

    def logits(self, words: Array, pair: Pair) -> Tensor:
        """Two logits for each position of `pair.kept`."""
        x = self._norm(torch.from_numpy(words).to(self.device), "embeddings.LayerNorm")
        buckets = torch.from_numpy(deberta.position_buckets()[: len(x), : len(x)]).to(self.device)
        kept = torch.tensor(pair.kept, device=self.device)
        for layer in range(deberta.LAYERS):
            if layer == deberta.NARROW_LAYER:
                x = self._layer(x[kept], x, buckets[kept], layer)
                buckets = buckets[kept][:, kept]
            else:
                x = self._layer(x, x, buckets, layer)
        pooled = functional.gelu(self.linear(x, "pooler.dense"))
        return functional.linear(pooled, self.weights["head.weight"], self.weights["head.bias"])

    def linear(self, x: Tensor, name: str) -> Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _layer(self, x: Tensor, context: Tensor, buckets: Tensor, layer: int) -> Tensor:
        name = f"encoder.layer.{layer}"
        attended = self._attend(x, context, buckets, f"{name}.attention.self")
        x = x + self.linear(attended, f"{name}.attention.output.dense")
        x = self._norm(x, f"{name}.attention.output.LayerNorm")
        inner = functional.gelu(self.linear(x, f"{name}.intermediate.dense"))
        return self._norm(x + self.linear(inner, f"{name}.output.dense"), f"{name}.output.LayerNorm")

    def _attend(self, x: Tensor, context: Tensor, buckets: Tensor, name: str) -> Tensor:
        query = self._heads(x, f"{name}.query_proj")
        key, value = self._heads(context, f"{name}.key_proj"), self._heads(context, f"{name}.value_proj")
        used = slice(int(buckets.min()), int(buckets.max()) + 1)
        index = (buckets - used.start).expand(deberta.HEADS, -1, -1)
        to_position = (query @ self.weights[f"{name}.key_proj.positions"][..., used]).gather(2, index)
        from_position = (key @ self.weights[f"{name}.query_proj.positions"][..., used]).gather(2, index.mT)
        scores = (query @ key.mT + to_position + from_position.mT) * deberta.ATTENTION_SCALE
        return (scores.softmax(-1) @ value).transpose(0, 1).flatten(1)

    def _heads(self, x: Tensor, name: str) -> Tensor:
        return self.linear(x, name).view(-1, deberta.HEADS, deberta.HEAD_WIDTH).transpose(0, 1)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(x, (deberta.WIDTH,), scale, bias, deberta.EPSILON)
