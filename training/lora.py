"""The entailment model with trainable low-rank updates."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn

from inference.entailment import deberta
from inference.entailment.deberta import Array
from inference.entailment.network import Network
from inference.entailment.pairs import Pair
from inference.runtime import WordTable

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


class TrainableNetwork(Network):
    """Multiplies in bfloat16, which a recent processor does four times as fast as float32."""

    def __init__(self, base: Mapping[str, Array], words: WordTable) -> None:
        super().__init__(base, words)
        adapted = _matrices(FIRST_TRAINED_LAYER)
        self._layers = nn.ModuleDict({_key(name): self._frozen(name) for name in _matrices(0)})
        config = LoraConfig(r=RANK, lora_alpha=RANK, target_modules=list(map(_key, adapted)))
        inject_adapter_in_model(config, self._layers)
        self.trained = _new_head(self.weights)
        self.weights.update(self.trained)
        for name in adapted:
            layer = self._layers[_key(name)]
            down, up = layer.lora_A["default"].float().weight, layer.lora_B["default"].float().weight
            nn.init.normal_(down, std=layer.in_features**-0.5)
            self.trained |= {f"{name}.down": down, f"{name}.up": up}

    def _frozen(self, name: str) -> nn.Linear:
        layer = nn.Linear(*reversed(self.weights[f"{name}.weight"].shape), dtype=torch.bfloat16)
        layer.load_state_dict({part: self.weights.pop(f"{name}.{part}") for part in ("weight", "bias")})
        return layer.requires_grad_(False)

    def logits(self, pairs: Sequence[Pair]) -> Sequence[Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            return [each.float() for each in super().logits(pairs)]

    def linear(self, x: Tensor, name: str) -> Tensor:
        return self._layers[_key(name)](x.bfloat16())

    def adapter(self) -> dict[str, Any]:
        return {name: tensor.detach().half().numpy() for name, tensor in self.trained.items()}


def _matrices(first_layer: int) -> list[str]:
    layers = range(first_layer, deberta.LAYERS)
    return ["pooler.dense", *(f"encoder.layer.{layer}.{matrix}" for layer in layers for matrix in _LAYER_MATRICES)]


def _key(name: str) -> str:
    """A module's name may hold no dot."""
    return name.replace(".", "_")


def _new_head(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Starts both logits from the published head's "entailment rather than neutral or contradiction"."""
    entailment, neutral, contradiction = weights["classifier.weight"] * _HEAD_DAMPING
    supported = entailment - (neutral + contradiction) / 2
    head = {"head.weight": torch.stack([supported, -supported / 2]), "head.bias": torch.tensor([0.0, -2.0])}
    return {name: tensor.requires_grad_() for name, tensor in head.items()}
