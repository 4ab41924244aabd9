"""The checks that use no model. Each takes a claim beside its evidence, and yields reasons to hold it."""

from grounding.verifier.rules import (
    comparators,
    conditions,
    connectives,
    fit,
    force,
    names,
    negation,
    parties,
    quotations,
    references,
    scope,
    terms,
    values,
    widening,
    wording,
)

# These say something even where no evidence was found.
POINTER_CHECKS = (quotations.check, references.check)
EVIDENCE_CHECKS = (
    values.check,
    comparators.check,
    names.check,
    parties.check,
    terms.check,
    force.check,
    negation.check,
    connectives.check,
    conditions.check,
    widening.check,
    wording.check,
    fit.check,
    scope.check,
)
