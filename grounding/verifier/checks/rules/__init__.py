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
    subjects,
    terms,
    translations,
    values,
    widening,
    wording,
)

# Quotations and references can be checked even where no evidence was found.
POINTER_CHECKS = (quotations.check, references.check)
# A claim that copies its source can still leave something out, miss the question, or repeat the source's own error.
COPY_CHECKS = (numerals.check, replies.check, conditions.check, fit.check, subjects.check)
# Across languages only values and forces can be compared.
TRANSLATION_CHECKS = (values.check, rates.check, translations.check)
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
    connectives.check_merged,
    widening.check,
    wording.check,
)
