"""Ranks sentences by meaning, for a claim that shares few words with its source."""

from collections.abc import Callable, Sequence

from grounding.verifier.governing.sentences import Sentence
from inference import embedding

# Gives each sentence with its similarity to a text, nearest first.
Recall = Callable[[str, Sequence[Sentence]], list[tuple[Sentence, float]]]


def recall_by_meaning(text: str, pool: Sequence[Sentence]) -> list[tuple[Sentence, float]]:
    embed_sentences(pool)
    [query] = embedding.embed([text])
    return sorted(((sentence, float(query @ sentence.vector)) for sentence in pool), key=lambda pair: -pair[1])


def embed_sentences(sentences: Sequence[Sentence]) -> None:
    new = [sentence for sentence in sentences if sentence.vector is None]
    for sentence, vector in zip(new, embedding.embed([each.parsed.raw for each in new]), strict=True):
        sentence.vector = vector
