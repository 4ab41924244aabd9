"""Scores claims against their evidence: similarity, overlap and entailment, combined into a confidence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grounding.verifier.provers.builtin.scoring.confidence import (
    combine,
    fitted_weights,
    probability,
    signals,
)
from grounding.verifier.provers.builtin.scoring.types import Score, ScoreRequest
from grounding.verifier.thresholds import COPY_CONFIDENCE, REPLY_MARGIN
from inference import embedding, entailment
from inference.entailment.types import Entailment
from inference.hub import ModelUnavailableError, device, surviving_the_card
from inference.pools import shared_pool

__all__ = ["ModelUnavailableError", "Score", "ScoreRequest", "load", "prepare", "score", "versions"]


def prepare() -> None:
    """Downloads and converts both models, if that is still to do. It loads neither."""
    embedding.prepare()
    entailment.prepare()


@surviving_the_card
def load() -> None:
    embedding.load()
    entailment.load_model(entailment.model_name())


def versions() -> dict[str, str]:
    return {
        "embedding": embedding.model_name(),
        "entailment": entailment.model_name(),
        "adapter": entailment.load_model(entailment.model_name()).version,
        "device": device(),
        "weights": fitted_weights().version,
    }


@surviving_the_card
def score(requests: Sequence[ScoreRequest], weights: Mapping[str, float] | None = None) -> list[Score]:
    """`weights` replace the fitted ones for the claims that the entailment model reads.

    Raises ModelUnavailableError unless both models load, even for requests that need only one.
    """
    model = entailment.load_model(entailment.model_name())
    # Side by side, or an answer of one claim would leave a core idle.
    cosines = shared_pool("similarity", 1).submit(similarities, requests)
    asked = [request for request in requests if request.entail]
    turned = [replace(request, claim=request.opposite) for request in asked if request.opposite]
    readings = model.read([*asked, *turned])
    own, opposites = iter(readings), iter(readings[len(asked) :])
    scores = []
    for request, similarity in zip(requests, cosines.result(), strict=True):
        reading = next(own) if request.entail else None
        scored = _score(request, similarity, reading, weights or fitted_weights().entailed)
        if reading and request.opposite and not reading.support - next(opposites).support >= REPLY_MARGIN:
            scored = replace(scored, is_either_way=True)
        scores.append(scored)
    return scores


def similarities(requests: Sequence[ScoreRequest]) -> list[float]:
    vectors = embedding.embed([text for request in requests for text in (request.claim, request.evidence)])
    return [float(cosine) for cosine in (vectors[::2] * vectors[1::2]).sum(axis=1).clip(-1, 1)]


def _score(request: ScoreRequest, similarity: float, reading: Entailment | None, weights: Mapping[str, float]) -> Score:
    # Each embedding model has its own scale, and the weights know only the default's.
    is_known_scale = embedding.model_name() == embedding.DEFAULT_MODEL
    values = signals(request, similarity if is_known_scale else fitted_weights().typical_similarity, reading)
    if reading is None:
        confidence = COPY_CONFIDENCE if request.copied else combine(fitted_weights().lexical, values)
        return Score(similarity, values["overlap"], None, confidence)
    supported = probability(reading.support)
    if reading.doubt is None:
        # The weights were fitted to the adapter and say nothing of another model.
        return Score(similarity, values["overlap"], supported, confidence=supported)
    return Score(similarity, values["overlap"], supported, combine(weights, values), reading.doubted, values)
