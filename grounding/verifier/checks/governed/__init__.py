"""Checks that a claim's evidence governs its question, whichever prover chose that evidence."""

from collections.abc import Iterator, Sequence

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.governed import scope
from grounding.verifier.verdict import Finding, Provision

CLAIM_CHECKS = (scope.check,)


def check_answer(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    """What can be told only from all the claims together."""
    yield from ()


def provisions(comparisons: Sequence[Comparison]) -> tuple[Provision, ...]:
    sentences = dict.fromkeys(sentence for each in comparisons for sentence in each.evidence.core)
    return tuple(Provision(sentence.source.cite(sentence), "evidence") for sentence in sentences)
