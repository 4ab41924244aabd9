"""What an entailment model is asked, and what it answers."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class EntailmentRequest:
    claim: str
    evidence: str
    question: str = ""


@dataclass(frozen=True, slots=True)
class Entailment:
    support: float  # log-odds that the evidence supports the claim
    doubt: float | None = None  # log-odds that its most doubted word is wrong; only the adapter gives these
    doubted: tuple[int, int] | None = None
