"""Ranks sentences by meaning, for a claim that shares few words with its source."""

from collections.abc import Callable, Sequence

from grounding.verifier.governing.sentences import Sentence
from inference import embedding

# Gives each sentence with its similarity to a text, nearest first.
Recall = Callable[[str, Sequence[Sentence]], list[tuple[Sentence, float]]]


def recall_by_meaning(text: str, pool: Sequence[Sentence]) -> list[tuple[Sentence, float]]:
    new = [sentence for sentence in pool if sentence.vector is None]
    query, *vectors = embedding.embed([text, *(sentence.parsed.raw for sentence in new)])
    for sentence, vector in zip(new, vectors, strict=True):
        sentence.vector = vector
    return sorted(((sentence, float(query @ sentence.vector)) for sentence in pool), key=lambda pair: -pair[1])
