"""Turns texts into unit vectors with the model that HCP_EMBEDDING_MODEL names."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ingestion.neural.hub import loads_model, locate

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def model_name() -> str:
    return os.environ.get("HCP_EMBEDDING_MODEL") or DEFAULT_MODEL


@loads_model("embedding")
def _encoder(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(locate(name)))


def load() -> None:
    _encoder(model_name())


def prepare() -> None:
    load()


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    return _encoder(model_name()).encode(list(texts), normalize_embeddings=True)
