"""Fits the weights that turn a claim's signals into a calibrated confidence.

The lexical signals are many and owe nothing to the adapter, so they are fitted on every document. Their sum is
then weighed against the adapter's two logits on the documents that the adapter never saw.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from grounding.verifier.provers.builtin.scoring import similarities
from grounding.verifier.provers.builtin.scoring.confidence import log_odds, signals
from grounding.verifier.provers.builtin.scoring.fitting import fit_weights
from inference.entailment import EntailmentModel
from training.casebook import is_held_out
from training.examples import Example

_MODEL_SIGNALS = ("support", "doubt")
# In log-odds. The written cases are packed with near misses, so fewer of them are right than in service.
SERVICE_PRIOR = 0.4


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


def fitted(observations: Sequence[Observation]) -> dict[str, object]:
    """The content of weights.json."""
    past_rules = _lexical(each for each in observations if each.example.request.entail)
    read = [each for each in observations if "support" in each.signals]
    combined = [
        {name: each.signals[name] for name in ("bias", *_MODEL_SIGNALS)}
        | {"lexical": log_odds(past_rules, each.signals)}
        for each in read
    ]
    entailed = fit_weights([(values, each.example.supported) for values, each in zip(combined, read, strict=True)], {})
    share = entailed.pop("lexical")
    entailed |= {name: entailed.get(name, 0.0) + share * weight for name, weight in past_rules.items()}
    entailed["bias"] += SERVICE_PRIOR
    return {
        "entailed": _rounded(entailed),
        "lexical": _rounded(_lexical(observations)),
        "typical_similarity": round(fmean(each.signals["similarity"] for each in read), 4),
    }


def _lexical(observations: Iterable[Observation]) -> dict[str, float]:
    claims = [
        ({name: value for name, value in each.signals.items() if name not in _MODEL_SIGNALS}, each.example.supported)
        for each in observations
    ]
    return fit_weights(claims, {})


def _rounded(weights: Mapping[str, float]) -> dict[str, float]:
    """A signal whose sign the cases do not bear out has no weight."""
    return {name: round(weight, 4) for name, weight in weights.items() if round(weight, 4)}
