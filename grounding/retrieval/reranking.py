"""An optional cross-encoder, named by HCP_RERANKER_MODEL, that has the last word on order."""

from dataclasses import replace
from typing import Any

import environ

from grounding.retrieval.hits import Hit
from inference.hub import loads_model, locate

DEPTH = 30


def model_name() -> str:
    return str(environ.Env().str("HCP_RERANKER_MODEL", default=""))


def rerank(query: str, hits: list[Hit]) -> list[Hit]:
    pairs = [(query, f"{hit.title} {hit.text}") for hit in hits]
    scores = _cross_encoder(model_name()).predict(pairs, show_progress_bar=False)
    rescored = (replace(hit, score=float(score)) for hit, score in zip(hits, scores, strict=True))
    return sorted(rescored, key=lambda hit: -hit.score)


@loads_model("reranking")
def _cross_encoder(name: str) -> Any:
    from sentence_transformers import CrossEncoder

    return CrossEncoder(str(locate(name)), local_files_only=True, max_length=512)
