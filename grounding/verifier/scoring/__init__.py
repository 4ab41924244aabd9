"""Scores claims against their evidence: similarity, overlap and entailment, combined into a confidence."""

from collections.abc import Sequence

from grounding.verifier.scoring import entailment
from grounding.verifier.scoring.confidence import confidence, fitted_weights, probability
from grounding.verifier.scoring.overlap import overlap
from grounding.verifier.scoring.types import Entailment, Score, ScoreRequest
from ingestion import embedding
from ingestion.neural.hub import ModelUnavailableError

__all__ = ["ModelUnavailableError", "Score", "ScoreRequest", "load", "prepare", "score", "versions"]


def prepare() -> None:
    """Downloads and converts both models, if that is still to do, and loads them."""
    embedding.prepare()
    entailment.load_model(entailment.model_name())


load = prepare


def versions() -> dict[str, str]:
    return {
        "embedding": embedding.model_name(),
        "entailment": entailment.model_name(),
        "adapter": entailment.load_model(entailment.model_name()).version,
        "weights": fitted_weights().version,
    }


def score(requests: Sequence[ScoreRequest]) -> list[Score]:
    """Raises ModelUnavailableError unless both models load, even for requests that need only one."""
    model = entailment.load_model(entailment.model_name())
    readings = iter(model.read([request for request in requests if request.entail]))
    return [
        _score(request, similarity, next(readings) if request.entail else None)
        for request, similarity in zip(requests, similarities(requests), strict=True)
    ]


def similarities(requests: Sequence[ScoreRequest]) -> list[float]:
    vectors = embedding.embed([text for request in requests for text in (request.claim, request.evidence)])
    return [float(cosine) for cosine in (vectors[::2] * vectors[1::2]).sum(axis=1).clip(-1, 1)]


def _score(request: ScoreRequest, similarity: float, reading: Entailment | None) -> Score:
    # Each embedding model has its own scale, and the weights know only the default's.
    known_scale = embedding.model_name() == embedding.DEFAULT_MODEL
    return Score(
        similarity=similarity,
        overlap=overlap(request.claim, request.evidence),
        entailment=probability(reading.support) if reading else None,
        confidence=confidence(request, similarity if known_scale else fitted_weights().typical_similarity, reading),
        doubted=reading.doubted if reading else None,
    )
