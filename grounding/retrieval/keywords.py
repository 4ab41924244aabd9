"""BM25 over a scope. Every statistic comes from the scope, so other documents never sway a ranking."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.retrieval.scope import Rows, Scope
from ingestion.index.postings import LENGTHS, read_entries
from ingestion.index.terms import is_character

SATURATION = 1.6
LENGTH_PENALTY = 0.9


class KeywordScores(NamedTuple):
    by_row: NDArray[np.float64]
    # What a passage of middling length would score if it held each of the query's own terms once.
    full_marks: float
    # The passages that hold every one of them. Since pairs are terms, they nearly always hold the very words.
    complete: Rows
    # For each term, the passages that hold it and what it adds to their scores.
    gains: list[tuple[Rows, NDArray[np.float64]]]

    def by_term(self, rows: Rows) -> NDArray[np.float64]:
        """The scores of these passages, split into a column for each term."""
        places = np.full(len(self.by_row), -1, np.int32)
        places[rows] = np.arange(len(rows))
        table = np.zeros((len(rows), len(self.gains)))
        for column, (holders, gains) in enumerate(self.gains):
            wanted = np.flatnonzero(places.take(holders) >= 0)
            table[places[holders[wanted]], column] = gains[wanted]
        return table


def score_keywords(scope: Scope, weights: Mapping[str, float]) -> KeywordScores:
    counts = np.arange(256)
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * LENGTHS / scope.mean_length)
    by_shape = (counts * (SATURATION + 1) / (counts + damping[:, None])).ravel()
    scores, gains = np.zeros(scope.size), []
    rarity = dict.fromkeys(weights, _rarity(1, scope.size))
    holders: dict[str, Rows] = {term: np.empty(0, np.intp) for term, weight in weights.items() if weight == 1}
    # A common character says little that its pairs do not, and is most of what there is to read.
    optional = list(filter(is_character, weights)) if scope.is_large and len(holders) > 1 else []
    for term, entries in read_entries(scope.readings, weights, optional).items():
        if entries is None:
            holders.pop(term, None)
            continue
        rows, shapes = scope.rows(entries["reading"], entries["position"]), entries["shape"]
        if not (inside := rows < scope.size).all():
            rows, shapes = rows[inside], shapes[inside]
        rarity[term] = _rarity(max(1, len(rows)), scope.size)
        gain = by_shape.take(shapes) * (weights[term] * rarity[term])
        np.add.at(scores, rows, gain)
        gains.append((rows, gain))
        if term in holders:
            holders[term] = rows
    full_marks = sum(rarity[term] for term in holders) or 1.0
    return KeywordScores(scores, full_marks, _in_all(list(holders.values())), gains)


def _in_all(lists: list[Rows]) -> Rows:
    shared, *longer = sorted(lists, key=len) or [np.empty(0, np.intp)]
    for rows in longer:
        if len(shared):
            shared = shared[np.isin(shared, rows)]
    return shared


def _rarity(holders: int, passages: int) -> float:
    return math.log(1 + (passages - holders + 0.5) / (holders + 0.5))
