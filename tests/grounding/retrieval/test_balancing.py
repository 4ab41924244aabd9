import numpy as np
import pytest

from grounding.retrieval.balancing import LEADERS, balanced_scores


def test_terms_that_come_together_count_for_less_than_terms_that_do_not():
    by_term = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 0], [0, 0, 0, 1]], float)
    together, _, apart, *_ = balanced_scores(by_term, by_term.sum(axis=1))
    assert together < apart


def test_a_term_that_the_leaders_share_counts_for_less():
    by_term = np.array([[1, 0]] * LEADERS + [[0, 1]] * LEADERS, float)
    scores = balanced_scores(by_term, first_scores=by_term[:, 0])
    assert scores[0] < scores[-1]


@pytest.mark.parametrize(
    ("by_term", "expected"),
    [([[], []], [0, 0]), ([[0], [0]], [0, 0]), ([[2, 0], [1, 0]], [2, 1]), ([[2, 3]], [5])],
)
def test_scores_stay_when_there_is_nothing_to_balance(by_term, expected):
    scores = balanced_scores(np.array(by_term, float), np.zeros(len(by_term)))
    assert scores.tolist() == pytest.approx(expected)
