"""Checks that a claim's evidence governs its question, whichever prover chose that evidence."""

from collections.abc import Iterator, Sequence

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.governed import (
    advice,
    amendments,
    exceptions,
    general_rules,
    look_alikes,
    matters,
    scope,
    seasons,
    voice,
)
from grounding.verifier.checks.governed.provisions import provisions
from grounding.verifier.verdict import Finding

__all__ = ["CLAIM_CHECKS", "check_answer", "provisions"]

CLAIM_CHECKS = (amendments.check, voice.check, matters.check, look_alikes.check, scope.check)


def check_answer(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    """What can be told only from all the claims together."""
    yield from exceptions.check(comparisons)
    yield from general_rules.check(comparisons)
    yield from seasons.check(comparisons)
    yield from advice.check(comparisons)
