"""Sets the asker's own figures against the limits that the source puts on them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from grounding.verifier.checks import arithmetic
from grounding.verifier.checks.arithmetic import CalculationError
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.language.bounds import Bound, bound_of
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import LEAST_BARE_AMOUNT
from grounding.verifier.verdict import Step

_NOTICE_BEFORE, _NOTICE_AFTER = pattern("notice_before", "proving"), pattern("notice_after", "proving")


@dataclass(frozen=True, slots=True)
class Fact:
    value: Quantity
    written: str
    token: Token | None = None  # None for what two of the asker's figures make together
    words: frozenset[str] = frozenset()  # what its clause says of it


@dataclass(frozen=True, slots=True)
class Measured:
    fact: Fact
    limit: Spot
    bound: Bound
    order: int  # -1, 0 or 1, as the fact is under, at or over the limit

    @property
    def is_met(self) -> bool:
        """Whether the fact is on the side of the limit that the source speaks of."""
        return (self.order > 0) == self.bound.is_floor if self.order else not self.bound.is_threshold

    @property
    def step(self) -> Step:
        return Step(f"{self.fact.written} {'=><'[self.order]} {self.limit.written}", "✓")


def in_currency_of(value: Quantity, other: Quantity) -> Quantity:
    """An asker leaves the currency out: 货款20万, 工资8000."""
    is_amount = value.dimension == "number" and other.dimension == "money" and (value.amount or 0) >= LEAST_BARE_AMOUNT
    return replace(value, dimension="money", unit=other.unit) if is_amount else value


def limit_of(parsed: ParsedText, token: Token) -> Bound | None:
    is_notice = _NOTICE_BEFORE.search(parsed.text, 0, token.start) or _NOTICE_AFTER.match(parsed.text, token.end)
    return bound_of(parsed, token) or (Bound(token, True, None, False) if is_notice else None)


def facts_in(asked: Sequence[ParsedText]) -> Iterator[Fact]:
    for parsed in asked:
        for token in parsed.values:
            if token.value and token.value.dimension != "date":
                yield fact_of(parsed, token)
        yield from _between_dates(parsed)
        yield from _share(parsed)


def _between_dates(parsed: ParsedText) -> Iterator[Fact]:
    days = [token.value for token in parsed.values if token.value and token.value.date[2]]
    with suppress(CalculationError):
        if len(days) == 2 and ((between := arithmetic.subtract(days[1], days[0])).amount or 0) > 0:
            yield Fact(between, arithmetic.show(between))


def _share(parsed: ParsedText) -> Iterator[Fact]:
    """总价10万，定金3万 is a deposit of 30%, unless the asker gives a share of their own."""
    values = [token.value for token in parsed.values if token.value and token.value.amount]
    amounts = sorted(each.amount or 0 for each in values if each.dimension in ("money", "number", "count"))
    if len(amounts) == 2 and amounts[1] >= LEAST_BARE_AMOUNT and all(each.dimension != "ratio" for each in values):
        share = Quantity("ratio", "ratio", Fraction(amounts[0]) / amounts[1])
        yield Fact(share, arithmetic.show(share))


def fact_of(parsed: ParsedText, token: Token) -> Fact:
    assert token.value
    return Fact(_as_period(token.value), parsed.written(token), token, _words(parsed.clauses[token.clause]))


def _as_period(value: Quantity) -> Quantity:
    """第5天 is five days on."""
    return arithmetic.days(int(value.amount or 0)) if value.unit == "th day" else value


def _words(clause: Sequence[Token]) -> frozenset[str]:
    return frozenset(atom for token in clause if token.kind == "word" for atom in token.atoms)


def measured_against(limit: Spot, facts: Sequence[Fact]) -> Iterator[Measured]:
    """The facts that can be compared with the limit, and whose words fit it best."""
    bound, value = limit_of(limit.parsed, limit.token), limit.token.value
    if not (bound and value):
        return
    found = []
    for fact in facts:
        if (own := in_currency_of(fact.value, value)).dimension == value.dimension:
            try:
                found.append(Measured(fact, limit, bound, arithmetic.compare(own, value)))
            except CalculationError:
                continue
    words = _words(limit.clause)
    best = max((len(each.fact.words & words) for each in found), default=0)
    yield from (each for each in found if len(each.fact.words & words) == best)
