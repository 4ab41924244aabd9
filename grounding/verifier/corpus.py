"""The documents that an answer is checked against."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from grounding.verifier.sentences import Sentence
from grounding.verifier.source import Source


class Corpus(Protocol):
    @property
    def sources(self) -> Sequence[Source]: ...

    def search(self, terms: Mapping[str, float], limit: int) -> list[Sentence]:
        """The sentences that hold most of the weighted `terms`, best first."""


class MemoryCorpus:
    def __init__(self, sources: Iterable[Source]) -> None:
        self.sources = tuple(sources)

    def search(self, terms: Mapping[str, float], limit: int) -> list[Sentence]:
        total = sum(len(source.sentences) for source in self.sources)
        if total <= limit:
            return [sentence for source in self.sources for sentence in source.sentences]
        scores: dict[Source, dict[int, float]] = {source: defaultdict(float) for source in self.sources}
        for term, weight in terms.items():
            holders = [(source, found) for source in self.sources if (found := source.postings.get(term))]
            count = sum(len(found) for _, found in holders)
            if not count or count > max(200, total // 8):
                continue
            worth = weight * math.log(1 + total / count)
            for source, found in holders:
                tally = scores[source]
                for index in found:
                    tally[index] += worth
        hits = (
            (score, source.sentences[index])
            for source, tally in scores.items()
            for index, score in heapq.nlargest(2 * limit, tally.items(), key=lambda item: item[1])
        )
        best = heapq.nlargest(limit, hits, key=lambda hit: hit[0] / (1 + (hit[1].end - hit[1].start) / 1500))
        return [sentence for _, sentence in best]
