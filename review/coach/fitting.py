"""Logistic weights from a project's few labelled claims, kept close to the weights that it has now."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

# How hard each weight is pulled back to where it was, against the log-loss of one claim.
PULL = 1.0


def fit_weights(claims: Sequence[tuple[Mapping[str, float], bool]], start: Mapping[str, float]) -> dict[str, float]:
    """`claims` pairs each claim's signals with whether it was right."""
    # The pages import this module, and would carry SciPy for nothing.
    from scipy.optimize import minimize
    from scipy.special import expit

    names = sorted({*start, *(name for signals, _right in claims for name in signals)})
    table = np.array([[signals.get(name, 0.0) for name in names] for signals, _right in claims])
    rights = np.array([right for _signals, right in claims], dtype=float)
    prior = np.array([start.get(name, 0.0) for name in names])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        log_odds, drift = table @ weights, weights - prior
        value = np.logaddexp(0, log_odds).sum() - rights @ log_odds + PULL * drift @ drift / 2
        return float(value), table.T @ (expit(log_odds) - rights) + PULL * drift

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 4) for name, weight in zip(names, fitted, strict=True)}


def chance_of_luck(mended: int, broken: int) -> float:
    """The sign test: how often weights that were no better would win this many of the cases where the two differ."""
    differing = mended + broken
    return float(sum(math.comb(differing, wins) for wins in range(mended, differing + 1)) / 2**differing)
