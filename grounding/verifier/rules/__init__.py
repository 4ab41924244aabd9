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
    rates,
    references,
    scope,
    starting_points,
    terms,
    values,
    widening,
    wording,
)

# These say something even where no evidence was found.
POINTER_CHECKS = (quotations.check, references.check)
# A plain copy can be wrong only by what it leaves out, or by being beside the point.
COPY_CHECKS = (values.check_conflicts, negation.check_reply, conditions.check, fit.check, scope.check)
EVIDENCE_CHECKS = (
    values.check_conflicts,
    values.check,
    rates.check,
    starting_points.check,
    comparators.check,
    names.check,
    parties.check,
    terms.check,
    force.check,
    negation.check,
    negation.check_reply,
    connectives.check,
    conditions.check,
    widening.check,
    wording.check,
    fit.check,
    scope.check,
)
