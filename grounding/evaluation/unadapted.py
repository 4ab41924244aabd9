"""The entailment model without HCP's adapter, for the baseline."""

from pathlib import Path
from typing import Protocol

import numpy as np

from inference.entailment import ADAPTED_FINGERPRINT, deberta, quantised
from inference.entailment.pairs import MOST_CLAIM_TOKENS, MOST_EVIDENCE_TOKENS, Pair
from inference.hub import derived, fingerprint, has_cuda, loads_model, locate
from inference.runtime import WordTable, read_tokenizer


class Unadapted(Protocol):
    def supports(self, pairs: list[tuple[str, str]]) -> list[float]:
        """For each premise and hypothesis, the log-odds of entailment."""


@loads_model("entailment")
def load_unadapted(name: str) -> Unadapted:
    folder = locate(name)
    if fingerprint(folder) == ADAPTED_FINGERPRINT and not has_cuda():
        return _EightBitModel(folder)
    from inference.entailment.published import PublishedModel

    return PublishedModel(folder)


class _EightBitModel:
    """In float32 this one baseline would take most of an evaluation's time."""

    def __init__(self, folder: Path) -> None:
        def convert(target: Path) -> None:
            weights = deberta.read_base(folder)
            weights |= {f"head.{part}": weights[f"classifier.{part}"] for part in ("weight", "bias")}
            # Narrowing the last layer changes nothing, since only [CLS] is read from it.
            (target / "model.onnx").write_bytes(quantised.convert(weights, narrow_layer=deberta.LAYERS - 1))

        converted = derived(("unadapted", ADAPTED_FINGERPRINT, quantised.GRAPH_VERSION), convert)
        self._network = quantised.QuantisedNetwork(converted / "model.onnx", WordTable(folder, deberta.PREFIX))
        self._tokenizer = read_tokenizer(folder)

    def supports(self, pairs: list[tuple[str, str]]) -> list[float]:
        firsts = [logits[0] for logits in self._network.run([self._lay_out(*pair) for pair in pairs])]
        return [float(entailed - np.logaddexp(neutral, contradicted)) for entailed, neutral, contradicted in firsts]

    def _lay_out(self, premise: str, hypothesis: str) -> Pair:
        first, *evidence, separator = self._tokenizer.encode(premise).ids
        claim = self._tokenizer.encode(hypothesis, add_special_tokens=False).ids
        ids = (first, *evidence[:MOST_EVIDENCE_TOKENS], separator, *claim[:MOST_CLAIM_TOKENS], separator)
        return Pair(ids, hypothesis_start=len(ids), claim_spans=())
