"""Looks up evidence by meaning, for a claim that shares few words with its source."""

from collections.abc import Sequence

from grounding.verifier.governing.corpus import Corpus
from grounding.verifier.governing.sentences import Sentence
from inference import embedding

_MOST_EMBEDDED = 300  # sentences; in a larger corpus only those found by their words are ranked
_KEPT = 4


def recall_by_meaning(text: str, corpus: Corpus, found: Sequence[Sentence]) -> list[Sentence]:
    is_small = sum(len(source.sentences) for source in corpus.sources) <= _MOST_EMBEDDED
    pool = [sentence for source in corpus.sources for sentence in source.sentences] if is_small else found
    pool = [sentence for sentence in pool if not sentence.is_heading]
    new = [sentence for sentence in pool if sentence.vector is None]
    query, *vectors = embedding.embed([text, *(sentence.written for sentence in new)])
    for sentence, vector in zip(new, vectors, strict=True):
        sentence.vector = vector
    return sorted(pool, key=lambda sentence: -float(query @ sentence.vector))[:_KEPT]
