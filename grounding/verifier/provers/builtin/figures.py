"""Works through an answer's figures: its calculations, and the asker's facts against the source's limits."""

from collections.abc import Iterator, Sequence

from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.limits import Measured, fact_of, facts_in, measured_against
from grounding.verifier.checks.rules import caps, conclusions
from grounding.verifier.checks.word_presence import best_presence
from grounding.verifier.language.bounds import bound_of
from grounding.verifier.language.tokens import Token
from grounding.verifier.provers.builtin.calculation import Calculation
from grounding.verifier.verdict import Finding


def work_through(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    """Notes on each claim which of its values are accounted for, and how."""
    calculation = Calculation(comparisons)
    yield from calculation.run()
    measured = _measured(comparisons)
    operands = {token for figure in calculation.found for token in figure.origins}
    for c in comparisons:
        c.premises = {token for token in c.claim.values if _is_premise(c, token, operands)}
        own = {token.key for token in c.claim.values}
        c.measured = [
            each
            for each in measured
            if c.is_conclusion or conclusions.draws_conclusion(c) or own & {each.fact.value.key, each.limit.token.key}
        ]
        yield from conclusions.check(c)
    yield from caps.check(comparisons, operands | {each.fact.token for each in measured if each.fact.token})


def _measured(comparisons: Sequence[Comparison]) -> list[Measured]:
    """Against the limits that the answer gives as its reasons or, where it gives none, those of its first evidence."""
    first = comparisons[0]
    worked_out = [fact_of(c.claim, token) for c in comparisons for token in c.calculated]
    facts = [*facts_in(first.facts), *(fact for fact in worked_out if fact.value.dimension != "money")]
    given = [spot for c in comparisons for token in c.claim.values if facts and (spot := c.stated(token))]
    # An asker who repeats a limit, bound and all, states no fact by it.
    repeated = {token.key for token in first.question.values if bound_of(first.question, token)}
    for spots in (given, first.spots(lambda token: token.value, first.evidence.core[:1])):
        limits = [spot for spot in dict.fromkeys(spots) if spot.token.key not in repeated]
        if found := [each for spot in limits for each in measured_against(spot, facts)]:
            return found
    return []


def _is_premise(c: Comparison, token: Token, operands: set[Token]) -> bool:
    """An asker's figure is no premise where it stands in for a value of the source that the answer never gives."""
    if not token.value or not c.is_asked(token) or best_presence(token, c.evidence.parsed_texts):
        return False
    used = {each.key for each in operands}
    is_operand = any(each.value and each.value.amount == token.value.amount for each in operands)
    for rival in c.spots(lambda other: token.value and token.value.rivals(other.value), c.evidence.core):
        bound = bound_of(rival.parsed, rival.token)
        is_aside = bound and bound.is_threshold and is_operand
        if not (is_aside or rival.token.key in used or best_presence(rival.token, [c.claim, *c.siblings])):
            return False
    return is_operand or bool(c.siblings) or len(c.claim.values) > 1
