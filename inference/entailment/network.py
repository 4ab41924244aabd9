"""The adapted model in PyTorch, for CUDA and for training."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from inference.entailment import deberta
from inference.entailment.deberta import Array
from inference.entailment.pairs import Pair
from inference.runtime import WordTable

_PAIRS_AT_ONCE = 32


class Network:
    """Reads a batch as one run of tokens with no padding; only attention takes the pairs apart."""

    def __init__(self, weights: Mapping[str, Array], words: WordTable, device: str = "cpu") -> None:
        self.weights = {name: torch.from_numpy(array).to(device) for name, array in weights.items()}
        self._words = words
        self._device = device

    @torch.no_grad()
    def run(self, pairs: Sequence[Pair]) -> list[Array]:
        batches = (pairs[at : at + _PAIRS_AT_ONCE] for at in range(0, len(pairs), _PAIRS_AT_ONCE))
        return [logits.cpu().numpy() for batch in batches for logits in self.logits(batch)]

    def logits(self, pairs: Sequence[Pair]) -> Sequence[Tensor]:
        """For each pair, two logits at each position of `pair.kept`."""
        words = self._words.look_up([token for pair in pairs for token in pair.ids])
        x = self._norm(torch.from_numpy(words).to(self._device), "embeddings.LayerNorm")
        table = torch.from_numpy(deberta.position_buckets()).to(self._device)
        lengths = [len(pair.ids) for pair in pairs]
        buckets = [table[:length, :length] for length in lengths]
        for layer in range(deberta.LAYERS):
            context = x
            if layer == deberta.NARROW_LAYER:
                x = torch.cat([tokens[pair.kept] for tokens, pair in zip(x.split(lengths), pairs, strict=True)])
                buckets = [table[pair.kept, : len(pair.ids)] for pair in pairs]
            elif layer == deberta.NARROW_LAYER + 1:
                buckets = [table[pair.kept][:, pair.kept] for pair in pairs]
            x = self._layer(x, context, buckets, f"encoder.layer.{layer}")
        pooled = functional.gelu(self.linear(x, "pooler.dense"))
        logits = functional.linear(pooled, self.weights["head.weight"], self.weights["head.bias"])
        return torch.split(logits, [len(pair.kept) for pair in pairs])

    def linear(self, x: Tensor, name: str) -> Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _layer(self, x: Tensor, context: Tensor, buckets: list[Tensor], name: str) -> Tensor:
        attention = f"{name}.attention.self"
        queries = self._heads(x, f"{attention}.query_proj", [rows.shape[0] for rows in buckets])
        keys, values = (
            self._heads(context, f"{attention}.{part}", [rows.shape[1] for rows in buckets])
            for part in ("key_proj", "value_proj")
        )
        attended = [
            self._attention(query, key, rows, attention).bmm(value).transpose(0, 1).flatten(1)
            for query, key, value, rows in zip(queries, keys, values, buckets, strict=True)
        ]
        x = x + self.linear(torch.cat(attended), f"{name}.attention.output.dense")
        x = self._norm(x, f"{name}.attention.output.LayerNorm")
        inner = functional.gelu(self.linear(x, f"{name}.intermediate.dense"))
        return self._norm(x + self.linear(inner, f"{name}.output.dense"), f"{name}.output.LayerNorm")

    def _attention(self, query: Tensor, key: Tensor, buckets: Tensor, name: str) -> Tensor:
        used = slice(int(buckets.min()), int(buckets.max()) + 1)
        index = (buckets - used.start).expand(deberta.HEADS, -1, -1)
        to_position = (query @ self.weights[f"{name}.key_proj.positions"][..., used]).gather(2, index)
        from_position = (key @ self.weights[f"{name}.query_proj.positions"][..., used]).gather(2, index.mT)
        return ((query @ key.mT + to_position + from_position.mT) * deberta.ATTENTION_SCALE).softmax(-1)

    def _heads(self, x: Tensor, name: str, lengths: list[int]) -> list[Tensor]:
        heads = self.linear(x, name).view(-1, deberta.HEADS, deberta.HEAD_WIDTH)
        return [part.transpose(0, 1).contiguous() for part in torch.split(heads, lengths)]

    def _norm(self, x: Tensor, name: str) -> Tensor:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(x, (deberta.WIDTH,), scale, bias, deberta.EPSILON)
