"""The part of a corpus that governs one question."""

from collections.abc import Sequence

from grounding.verifier.governing.corpus import Corpus, MemoryCorpus
from grounding.verifier.governing.sentences import Sentence


class GoverningText(MemoryCorpus):
    def __init__(self, corpus: Corpus, question: str, answer: str, earlier: Sequence[str] = ()) -> None:
        super().__init__(corpus.sources)

    def leaning(self, sentence: Sentence) -> float:
        """How far to favour a sentence as evidence, apart from its words. 1 is a clear reason, -1 one against."""
        return 0.0
