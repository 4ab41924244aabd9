"""Fits the weights that turn a claim's signals into a calibrated confidence.

The lexical signals are many and owe nothing to the adapter, so they are fitted on every document. Their sum is
then weighed against the adapter's two logits on the documents that the adapter never saw.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from grounding.verifier.provers.builtin.scoring import similarities
from grounding.verifier.provers.builtin.scoring.confidence import log_odds, signals
from inference.entailment import EntailmentModel
from training.casebook import is_held_out
from training.examples import Example

_MODEL_SIGNALS = ("support", "doubt")
_NOT_IN_THE_SOURCE = ("outside", "no_evidence")
_WORDING = ("similarity", "overlap", "uncovered")
# In log-odds. The written cases are packed with near misses, so fewer of them are right than in service.
_SERVICE_PRIOR = 0.25


@dataclass(frozen=True, slots=True)
class Observation:
    example: Example
    signals: Mapping[str, float]


def observe(examples: Sequence[Example], model: EntailmentModel) -> list[Observation]:
    """The model reads only what it would read in service, and only on held-out documents."""
    requests = [example.request for example in examples]
    asked = [index for index, each in enumerate(examples) if each.request.entail and is_held_out(each.document)]
    readings = dict(zip(asked, model.read([requests[index] for index in asked]), strict=True))
    return [
        Observation(example, signals(example.request, similarity, readings.get(index)))
        for index, (example, similarity) in enumerate(zip(examples, similarities(requests), strict=True))
    ]


def fit_weights(observations: Sequence[Observation]) -> dict[str, object]:
    """The content of weights.json."""
    names = sorted(
        {name for each in observations for name in each.signals} - {"bias", "prose", "prose_gap", *_MODEL_SIGNALS}
    )
    past_rules = _fit([each for each in observations if each.example.request.entail], names)
    read = [
        Observation(each.example, {**each.signals, "lexical": log_odds(past_rules, each.signals)})
        for each in observations
        if "support" in each.signals
    ]
    entailed = _fit(read, ["lexical", *_MODEL_SIGNALS])
    share = entailed.pop("lexical")
    entailed |= {name: entailed.get(name, 0.0) + share * weight for name, weight in past_rules.items()}
    entailed["bias"] += _SERVICE_PRIOR
    in_prose = {"prose_gap": -_prose_slope(observations)}
    return {
        "entailed": _rounded(entailed | in_prose),
        "lexical": _rounded(_fit(observations, names) | in_prose),
        "presence": _rounded(_presence(observations)),
        "typical_similarity": round(fmean(each.signals["similarity"] for each in read), 4),
    }


def _presence(observations: Sequence[Observation]) -> dict[str, float]:
    """From wording alone: whether the source speaks of a claim's subject at all, be the claim right or wrong."""
    relabelled = [
        replace(each, example=replace(each.example, supported=each.example.kind not in _NOT_IN_THE_SOURCE))
        for each in observations
    ]
    if len({each.example.supported for each in relabelled}) < 2:
        return {}
    return _fit(relabelled, _WORDING, freedom=100, balanced=True)


def _prose_slope(observations: Sequence[Observation]) -> float:
    """How strongly, in prose, missing words tell a claim that is in its source from one that is not there at all."""
    chosen = [
        each
        for each in observations
        if "prose" in each.signals and (each.example.supported or each.example.kind in _NOT_IN_THE_SOURCE)
    ]
    if len({each.example.supported for each in chosen}) < 2:
        return 0.0
    # One signal cannot overfit hundreds of cases, so it is hardly held back.
    return max(0.0, -_fit(chosen, ["prose_gap"], freedom=100)["prose_gap"])


def _fit(
    observations: Sequence[Observation], names: Sequence[str], freedom: float = 1.0, *, balanced: bool = False
) -> dict[str, float]:
    table = np.array([[each.signals.get(name, 0.0) for name in names] for each in observations])
    model = LogisticRegression(C=freedom, class_weight="balanced" if balanced else None, max_iter=1000)
    model.fit(table, [each.example.supported for each in observations])
    return {"bias": float(model.intercept_[0]), **dict(zip(names, map(float, model.coef_[0]), strict=True))}


def _rounded(weights: Mapping[str, float]) -> dict[str, float]:
    return {name: round(weight, 4) for name, weight in weights.items()}
