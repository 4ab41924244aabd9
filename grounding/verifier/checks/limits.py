"""Sets the asker's own figures against the limits that the source puts on them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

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
    token: Token | None = None  # None for a period between two dates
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
        days = [token.value for token in parsed.values if token.value and token.value.date[2]]
        for start, end in combinations(days, 2) if len(days) == 2 else ():
            try:
                between = arithmetic.subtract(end, start)
            except CalculationError:
                continue
            if between.amount and between.amount > 0:
                yield Fact(between, arithmetic.show(between))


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
        if (own := in_currency_of(fact.value, value)).dimension == value.dimension != "number":
            try:
                found.append(Measured(fact, limit, bound, arithmetic.compare(own, value)))
            except CalculationError:
                continue
    words = _words(limit.clause)
    best = max((len(each.fact.words & words) for each in found), default=0)
    yield from (each for each in found if len(each.fact.words & words) == best)
