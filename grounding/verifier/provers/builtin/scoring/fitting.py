"""Fits logistic weights whose signs make sense: a doubt never raises a confidence, nor an assurance lowers one."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

# Every other signal is a doubt.
ASSURANCES = frozenset(
    {
        *("support", "similarity", "overlap", "in_order", "close_wording", "unsuspected", "lexical"),
        *("quoted", "value_matched", "value_settled", "calculated", "reply_follows"),
    }
)
# These tell kinds of claim apart, and each kind has its own share of right ones.
KINDS = frozenset(
    {"bias", "bare", "cites", "english", "has_question", "length", "reply", "translated", "dependent", "among_others"}
)

Signals = Mapping[str, float]


def fit_weights(claims: Sequence[tuple[Signals, bool]], start: Signals, pull: float = 1.0) -> dict[str, float]:
    """`claims` pairs each claim's signals with whether it was right.

    `pull` is how hard each weight is drawn back to `start`, against the log-loss of one claim.
    """
    # The pages import this module, and would carry SciPy for nothing.
    from scipy.optimize import minimize
    from scipy.special import expit

    names = sorted({*start, *(name for signals, _right in claims for name in signals)})
    table = np.array([[signals.get(name, 0.0) for name in names] for signals, _right in claims])
    rights = np.array([right for _signals, right in claims], dtype=float)
    prior = np.array([start.get(name, 0.0) for name in names])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        log_odds, drift = table @ weights, weights - prior
        value = np.logaddexp(0, log_odds).sum() - rights @ log_odds + pull * drift @ drift / 2
        return float(value), table.T @ (expit(log_odds) - rights) + pull * drift

    bounds = [(None, None) if name in KINDS else (0, None) if name in ASSURANCES else (None, 0) for name in names]
    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 4) for name, weight in zip(names, fitted, strict=True)}
