"""What the scorer is asked, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from inference.entailment.types import EntailmentRequest


@dataclass(frozen=True, slots=True)
class ScoreRequest(EntailmentRequest):
    entail: bool = True  # off for a claim that is already settled, either way
    copied: bool = False  # the claim is a plain copy of its evidence
    features: Mapping[str, float] = field(default_factory=dict)  # soft signals from the rules; missing is 0
    opposite: str | None = None  # the claim with its yes or no turned round


@dataclass(frozen=True, slots=True)
class Score:
    similarity: float
    overlap: float
    entailment: float | None  # None where the entailment model was not asked
    confidence: float
    doubted: tuple[int, int] | None = None  # the words of the claim that the model doubts most
    signals: Mapping[str, float] = field(default_factory=dict)  # what the entailed weights combined, if they did
    is_either_way: bool = False  # the model finds the opposite reply about as well supported
