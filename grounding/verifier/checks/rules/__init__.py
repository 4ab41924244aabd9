"""The checks that use no model. Each takes a claim beside its evidence, and yields reasons to hold it."""

from grounding.verifier.checks.rules import (
    comparators,
    conditions,
    connectives,
    fit,
    force,
    names,
    negation,
    numerals,
    parties,
    quotations,
    rates,
    references,
    replies,
    starting_points,
    terms,
    values,
    widening,
    wording,
)

# These have something to say even where no evidence was found.
POINTER_CHECKS = (quotations.check, references.check)
# A plain copy can be wrong only by what it leaves out, by being beside the point, or through its source.
COPY_CHECKS = (numerals.check, replies.check, conditions.check, fit.check)
REWORDING_CHECKS = (
    values.check,
    rates.check,
    starting_points.check,
    comparators.check,
    names.check,
    parties.check,
    terms.check,
    force.check,
    negation.check,
    connectives.check,
    connectives.check_dropped,
    widening.check,
    wording.check,
)
