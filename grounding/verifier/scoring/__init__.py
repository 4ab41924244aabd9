"""Scores claims against their evidence: similarity, overlap and entailment, combined into a confidence."""

import os
from collections.abc import Sequence
from typing import Any

from grounding.verifier.scoring.overlap import overlap
from grounding.verifier.scoring.types import Score, ScoreRequest
from ingestion import embedding
from ingestion.neural.hub import ModelUnavailableError, loads_model, locate

__all__ = ["ModelUnavailableError", "Score", "ScoreRequest", "load", "prepare", "score", "versions"]

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"


def _model_name() -> str:
    return os.environ.get("HCP_ENTAILMENT_MODEL") or DEFAULT_MODEL


@loads_model("entailment")
def _model(name: str) -> Any:
    import torch
    from sentence_transformers import CrossEncoder

    return CrossEncoder(str(locate(name)), model_kwargs={"dtype": torch.float32})


def load() -> None:
    embedding.load()
    _model(_model_name())


def prepare() -> None:
    load()


def versions() -> dict[str, str]:
    return {"embedding": embedding.model_name(), "entailment": _model_name()}


def score(requests: Sequence[ScoreRequest]) -> list[Score]:
    return [_score(request) for request in requests]


def _score(request: ScoreRequest) -> Score:
    claim, evidence = embedding.embed([request.claim, request.evidence])
    shared = overlap(request.claim, request.evidence)
    entailment = None
    confidence = 0.99 if request.copied else shared / 2
    if request.entail:
        pair = (request.evidence, request.claim)
        confidence = entailment = float(_model(_model_name()).predict([pair], apply_softmax=True)[0][0])
    return Score(float(claim @ evidence), shared, entailment, confidence)
