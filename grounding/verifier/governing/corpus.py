"""The documents that an answer is checked against."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from core.folding import fold
from grounding.verifier.governing.library import Library
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source, search_terms
from grounding.verifier.thresholds import (
    COMMON_TERM_ONE_IN,
    COMMON_TERM_SENTENCES,
    HALVING_LENGTH,
    SHORTLISTED,
    WEAKEST_HIT,
)


class Corpus(Protocol):
    @property
    def sources(self) -> Sequence[Source]: ...

    @property
    def library(self) -> Library: ...

    def shortlist(self, statements: Sequence[str]) -> Iterable[str]:
        """The keys of the documents that may bear on statements which name none, where there are many."""


class MemoryCorpus:
    def __init__(self, sources: Iterable[Source]) -> None:
        self.sources = tuple(sources)

    @cached_property
    def library(self) -> Library:
        return Library.of(self.sources)

    def shortlist(self, statements: Sequence[str]) -> Iterable[str]:
        terms = dict.fromkeys(search_terms(fold("|".join(statements)).text), 1.0)
        return {sentence.source.key for sentence in self.search(terms, SHORTLISTED)}

    def search(self, terms: Mapping[str, float], limit: int) -> list[Sentence]:
        """The sentences that hold most of the weighted `terms`, best first."""
        total = sum(len(source.sentences) for source in self.sources)
        if total <= limit:
            return [sentence for source in self.sources for sentence in source.sentences]
        scores: dict[Source, dict[int, float]] = {source: defaultdict(float) for source in self.sources}
        for term, weight in terms.items():
            holders = [(source, found) for source in self.sources if (found := source.postings.get(term))]
            count = sum(len(found) for _, found in holders)
            if not count or count > max(COMMON_TERM_SENTENCES, total // COMMON_TERM_ONE_IN):
                continue
            worth = weight * math.log(1 + total / count)
            for source, found in holders:
                tally = scores[source]
                for index in found:
                    tally[index] += worth
        hits = {
            sentence: tally[index] / (1 + (sentence.end - sentence.start) / HALVING_LENGTH)
            for source, tally in scores.items()
            for index in sorted(tally, key=tally.__getitem__)[-2 * limit :]
            for sentence in [source.sentences[index]]
        }
        best = sorted(hits, key=lambda sentence: (-hits[sentence], sentence.index))[:limit]
        return [sentence for sentence in best if hits[sentence] >= hits[best[0]] * WEAKEST_HIT]
