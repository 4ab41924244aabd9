"""Turns texts into unit vectors with the model that HCP_EMBEDDING_MODEL names."""

import math
import os
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from inference.hub import loads_model, locate, naming_failures, surviving_the_card

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# Two special tokens, and two more because a window can split differently once it is cut out.
_RESERVED_TOKENS = 4


class Encoder(Protocol):
    width: int
    most_tokens: int

    def token_starts(self, text: str) -> list[int]: ...

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]: ...


def model_name() -> str:
    return os.environ.get("HCP_EMBEDDING_MODEL") or DEFAULT_MODEL


def prepare() -> None:
    """Downloads and converts the model, if that is still to do. It loads nothing."""
    from inference.embedding import minilm

    with naming_failures("embedding", model_name()):
        if minilm.applies_to(folder := locate(model_name())):
            minilm.converted(folder)


@surviving_the_card
def load() -> None:
    _encoder(model_name())


@surviving_the_card
def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """One row a text. A text longer than the model reads is cut into even windows, which are averaged."""
    encoder = _encoder(model_name())
    if not texts:
        return np.empty((0, encoder.width), np.float32)
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    windows = [_windows(text, encoder) for text in rows]
    vectors = _unit(encoder.encode([window for parts in windows for window in parts]))
    firsts = [0, *accumulate(map(len, windows[:-1]))]
    return _unit(np.add.reduceat(vectors, firsts))[[rows[text] for text in texts]]


@loads_model("embedding")
def _encoder(name: str) -> Encoder:
    from inference.embedding import minilm

    folder = locate(name)
    if minilm.applies_to(folder):
        return minilm.MiniLM(folder)
    from inference.embedding.sentence_model import SentenceModel

    return SentenceModel(folder)


def _windows(text: str, encoder: Encoder) -> list[str]:
    starts = encoder.token_starts(text)
    count = math.ceil(len(starts) / (encoder.most_tokens - _RESERVED_TOKENS))
    cuts = [starts[len(starts) * window // count] for window in range(1, count)]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    unit: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit
