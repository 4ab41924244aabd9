"""Logistic regression over n-grams of Chinese characters and English words. `training.assertions` fits it."""

import json
import math
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from core.folding import fold
from grounding.verifier.language.segmentation import tagged

WEIGHTS = Path(__file__).with_name("classifier.json")

_UNITS = re.compile(r"[a-z']+|\d+|[^\s。.!;]")
_LONGEST_GRAM = 3


class Model(NamedTuple):
    bias: float
    weights: dict[str, float]

    def probability(self, text: str) -> float:
        """That the text asserts nothing."""
        score = self.bias + sum(self.weights.get(name, 0.0) * share for name, share in features(text).items())
        return (1 + math.tanh(score / 2)) / 2


def features(text: str) -> dict[str, float]:
    folded = fold(text).text.strip("。.!;: ")
    units = ["0" if unit.isdigit() else unit for unit in _UNITS.findall(folded)]
    # Parts of speech, and the endings of English words, carry over to words that training never saw.
    shapes = [f"-{unit[-2:]}" for unit in units] if folded.isascii() else [tag.upper() for _, tag in tagged(folded)]
    names = sorted(_grams(units) | _grams(shapes))
    return dict.fromkeys(names, len(names) ** -0.5)


def _grams(units: list[str]) -> set[str]:
    units = ["^", *units, "$"]
    sizes = range(1, _LONGEST_GRAM + 1)
    return {" ".join(units[at : at + size]) for size in sizes for at in range(len(units) - size + 1)} - {"^", "$"}


@cache
def shipped(name: str) -> Model:
    return Model(**json.loads(WEIGHTS.read_text(encoding="utf-8"))[name])
