"""The usual gates, for comparison: one signal each, with no rules and no adapter."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from grounding.verifier.provers.builtin.scoring.confidence import probability
from inference import embedding, entailment
from inference.overlap import overlap

# A gate holds an answer that scores under its threshold.
THRESHOLDS = {"similarity": 0.75, "overlap": 0.59, "entailment": 0.5}
BEST_SENTENCES = 3

_SENTENCE_END = re.compile(r"(?<=[。！？；\n])|(?<=[.!?;])\s+(?=[A-Z(])")


@dataclass(frozen=True, slots=True)
class Sample:
    answer: str
    sources: tuple[str, ...]


def split_sentences(sources: Sequence[str]) -> list[str]:
    return [part.strip() for text in sources for part in _SENTENCE_END.split(text) if part.strip()] or [""]


def best_sentences(sentences: Sequence[str], similarities: NDArray[np.float32]) -> str:
    return " ".join(sentences[index] for index in sorted(np.argsort(-similarities)[:BEST_SENTENCES]))


def baseline_scores(samples: Sequence[Sample]) -> list[dict[str, float]]:
    """Each gate's score for each sample, under the names of THRESHOLDS."""
    from grounding.evaluation.unadapted import load_unadapted

    scores, pairs = [], []
    for sample, answer in zip(samples, embedding.embed([sample.answer for sample in samples]), strict=True):
        sentences, vectors = _embedded(sample.sources, embedding.model_name())
        similarities = vectors @ answer
        scores.append(
            {"similarity": float(similarities.max()), "overlap": overlap(sample.answer, "\n".join(sample.sources))}
        )
        pairs.append((best_sentences(sentences, similarities), sample.answer))
    supports = load_unadapted(entailment.model_name()).supports(pairs)
    return [found | {"entailment": probability(support)} for found, support in zip(scores, supports, strict=True)]


@lru_cache(maxsize=256)
def _embedded(sources: tuple[str, ...], model: str) -> tuple[list[str], NDArray[np.float32]]:
    """Many cases share their sources. `model` is here only to key the cache."""
    sentences = split_sentences(sources)
    return sentences, embedding.embed(sentences)
