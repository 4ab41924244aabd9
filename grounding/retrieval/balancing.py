"""Weighs a query's terms again among the candidates, so that one phrase does not drown the rest of a question."""

import numpy as np
from numpy.typing import NDArray

# A page of results.
LEADERS = 10
# A term that no leader holds counts as if this share of them did.
LEAST_SHARE = 0.1
# At 0 no weight changes. At 1, terms that always come together count as one in all, which finds less.
STRENGTH = 0.3


def balanced_scores(by_term: NDArray[np.float64], first_scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each candidate's keyword score, from a table with a row for each candidate and a column for each term.

    A term counts for less if it comes with others, as the characters and pairs of 建设工程施工合同 do. It also counts
    for less if most of the leaders by `first_scores` hold it, since it then names the field and not the point.
    """
    by_term = by_term[:, by_term.any(axis=0)]
    if not by_term.size:
        return np.zeros(len(by_term))
    held = by_term > 0
    shares = held[np.argsort(-first_scores, kind="stable")[:LEADERS]].mean(axis=0)
    weights = (_companions(held) * (shares + LEAST_SHARE)) ** -STRENGTH
    scores: NDArray[np.float64] = by_term @ (weights / weights.mean())
    return scores


def _companions(held: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each term, how many terms have the same holders, itself included. A partial overlap counts in part."""
    unit = held / np.sqrt(held.sum(axis=0))
    squared_cosines: NDArray[np.float64] = (unit * np.linalg.multi_dot([unit, unit.T, unit])).sum(axis=0)
    return squared_cosines
