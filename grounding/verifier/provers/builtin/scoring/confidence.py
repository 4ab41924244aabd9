"""Combines a claim's signals into a confidence, with the weights that training fitted."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grounding.verifier.provers.builtin.scoring.types import ScoreRequest
from inference.entailment.types import Entailment
from inference.overlap import overlap

WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Weights:
    """Logistic models over named signals. The weight named "bias" is the intercept."""

    entailed: dict[str, float]
    lexical: dict[str, float]  # ranks the claims that the entailment model did not read
    typical_similarity: float
    version: str


@cache
def fitted_weights() -> Weights:
    content = WEIGHTS.read_bytes()
    return Weights(**json.loads(content), version=hashlib.sha256(content).hexdigest()[:12])


def signals(request: ScoreRequest, similarity: float, entailment: Entailment | None) -> dict[str, float]:
    found = {"bias": 1.0, "similarity": similarity, "overlap": overlap(request.claim, request.evidence)}
    if not request.entail:
        found["held"] = float(not request.copied)
    if entailment and entailment.doubt is not None:
        found |= {"support": entailment.support, "doubt": entailment.doubt}
    return {**request.features, **found}


def combine(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    return probability(log_odds(weights, values))


def log_odds(weights: Mapping[str, float], values: Mapping[str, float]) -> float:
    return sum(weight * values.get(name, 0.0) for name, weight in weights.items())


def probability(logit: float) -> float:
    # NaN compares false with any threshold, which a gate could take for a pass.
    return 0.0 if math.isnan(logit) else (1 + math.tanh(logit / 2)) / 2
