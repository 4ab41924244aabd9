"""Accounts for the values of an answer that its evidence does not state, by redoing the calculation behind them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from core.bilingual import Bilingual
from grounding.verifier.checks import arithmetic
from grounding.verifier.checks.arithmetic import CalculationError
from grounding.verifier.checks.arithmetic_steps import Working, redo
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.limits import in_currency_of
from grounding.verifier.checks.word_presence import Spot, best_presence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.language.bounds import bound_of
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.provers.builtin.formulas import Figure, over_periods, results
from grounding.verifier.thresholds import (
    BASE_CANDIDATES,
    BASE_WORDS,
    COARSEST_GRAIN,
    MOST_CALCULATED,
    MOST_CHANCE,
    MOST_OPERANDS,
    NEAR_DAYS,
)
from grounding.verifier.verdict import Finding, Step

_MISCALCULATED = Bilingual("“{words}”算错了，应为 {result}。", '"{words}" is miscalculated: it comes to {result}.')
_EQUATION, _ROUGHLY = pattern("equation", "proving"), pattern("roughly", "proving")
# The lengths of a year and a month, and the 1 of (1 + 50%).
_CONSTANTS = frozenset({1, 12, 30, 360, 365})


@dataclass(frozen=True)
class _Open:
    """A value that is not yet accounted for."""

    c: Comparison
    token: Token
    value: Quantity

    @cached_property
    def is_rough(self) -> bool:
        return bool(_ROUGHLY.search(self.c.claim.text))

    def is_given_by(self, figure: Figure) -> bool:
        is_alike = self.value.dimension in (figure.value.dimension, "number")
        return is_alike and arithmetic.agrees(self.value, figure.value, approximate=self.is_rough)


class Calculation:
    """Fills each claim's `calculated`. A result serves the other claims too, since a conclusion often comes first."""

    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        self.comparisons = comparisons
        self.found: list[Figure] = []
        self.sources: dict[Token, Spot] = {}
        self._open = [
            _Open(c, token, token.value)
            for c in comparisons
            for token in c.claim.values
            if token.value and token.value.dimension != "ordinal" and not (_is_stated(c, token) or c.is_asked(token))
        ][:MOST_CALCULATED]

    def run(self) -> Iterator[Finding]:
        shown = [(c, match, working) for c in self.comparisons for match, working in _workings(c)]
        for c, match, working in shown:
            if not working.holds:
                span = c.claim.locate(*match.span())
                yield c.finding("calculation", span, _MISCALCULATED, final=True, result=working.result)
        while self._open and (self._follow(shown) or self._search(1) or self._search(2)):
            pass

    @cached_property
    def asked(self) -> list[Figure]:
        figures = [_leaf(each.written(token), token) for each in self.comparisons[0].facts for token in each.values]
        values = (token.value for c in self.comparisons for token in c.claim.values if token.value)
        money = next((value for value in values if value.dimension == "money"), None)
        # A bare 4,000 may be an amount or a quantity.
        amounts = [replace(each, value=in_currency_of(each.value, money)) for each in figures if money]
        return list(dict.fromkeys([*amounts, *figures]))

    @cached_property
    def stated(self) -> list[Figure]:
        """The source's values that the answer repeats, then the others of its evidence and what those are shares of."""
        repeated = [
            spot
            for c in self.comparisons
            for token in c.claim.values
            if _is_stated(c, token) and (spot := c.stated(token))
        ]
        own = [spot for c in self.comparisons for spot in c.spots(lambda token: token.value, c.evidence.core)]
        bases = [base for spot in dict.fromkeys([*repeated, *own]) for base in _bases(self.comparisons[0], spot)]
        spots = {spot.token.key: spot for spot in reversed([*repeated, *bases, *own])}
        ordered = [spots[key] for key in dict.fromkeys(spot.token.key for spot in (*repeated, *bases, *own))]
        self.sources = {spot.token: spot for spot in ordered[:MOST_OPERANDS]}
        return [_leaf(spot.written, token) for token, spot in self.sources.items()]

    @cached_property
    def _facts(self) -> frozenset[Token]:
        return frozenset(token for figure in self.asked for token in figure.origins)

    @property
    def _known(self) -> list[Figure]:
        return [*self.asked[:MOST_OPERANDS], *self.stated, *self.found]

    def _follow(self, shown: Sequence[tuple[Comparison, re.Match[str], Working]]) -> bool:
        """Takes the result of each equation that the answer writes out, once its operands are accounted for."""
        for c, match, working in shown:
            inside = [each for each in self._open if each.c is c and match.start() <= each.token.start < match.end()]
            operands = [self._operand(value) for value in working.operands]
            if inside and working.holds and working.results and all(operands):
                origins = frozenset(token for figure in operands if figure for token in figure.origins)
                earlier = [step for figure in operands if figure for step in figure.steps]
                steps = (*dict.fromkeys(earlier), Step(working.expression, working.result))
                for each in inside:
                    self._settle(each, Figure(each.value, "", origins, steps))
                return True
        return False

    def _operand(self, value: Quantity) -> Figure | None:
        known = next((figure for figure in self._known if value.follows_from(figure.value)), None)
        return known or (Figure(value, "", frozenset()) if not value.unit and value.amount in _CONSTANTS else None)

    def _search(self, depth: int) -> bool:
        known = self._known
        reached = [*results(known, known), *self._over_longer_periods()]
        if depth > 1:
            # A second step only ever works on the asker's own case.
            reached += results([figure for figure in reached if self._uses_facts(figure)], known)
        for each in self._open:
            alike = [figure for figure in reached if figure.value.unit == each.value.unit or not each.value.unit]
            if hits := self._usable([figure for figure in alike if each.is_given_by(figure)], each.c):
                best = max(hits, key=lambda figure: (self._facts_used(figure), -len(figure.steps)))
                least = self._facts_used(best)
                rivals = self._usable([figure for figure in alike if self._facts_used(figure) >= least], each.c)
                if (depth == 1 and self._is_shown(best, each.c)) or _chance(each.value, rivals) <= MOST_CHANCE:
                    self._settle(each, best)
                    return True
        return False

    def _over_longer_periods(self) -> Iterator[Figure]:
        """A monthly fee by the quarter or the year, where the answer speaks of one."""
        wanted = {token.key for each in self._open for token in each.c.claim.of_kind("rate")}
        for figure, spot in zip(self.stated, self.sources.values(), strict=True):
            for rate in (token.key for token in spot.clause if token.kind == "rate"):
                yield from over_periods(figure, rate, wanted)

    def _usable(self, figures: Sequence[Figure], c: Comparison) -> list[Figure]:
        relevant = (figure for figure in figures if self._uses_facts(figure) or self._is_shown(figure, c))
        return [figure for figure in relevant if not self._mixes_rate_and_cap(figure)]

    def _mixes_rate_and_cap(self, figure: Figure) -> bool:
        """每日0.3%，最高不超过10%: a sum is compared with its cap, and never multiplied by it."""
        shares = [self.sources[token] for token in figure.origins if token in self.sources and _is_share(token)]
        bounds = [bound_of(spot.parsed, spot.token) for spot in shares]
        return len(shares) > 1 and any(bound and not bound.is_floor for bound in bounds)

    def _facts_used(self, figure: Figure) -> int:
        return len(figure.origins & self._facts)

    def _uses_facts(self, figure: Figure) -> bool:
        return self._facts_used(figure) > 0

    def _is_shown(self, figure: Figure, c: Comparison) -> bool:
        """Whether the reader is given what it is calculated from, but for the base of a share."""
        said = [token.value for parsed in c.told for token in parsed.values if token.value]
        origins = [token.value for token in figure.origins if token.value]
        unsaid = [value for value in origins if not any(each.follows_from(value) for each in said)]
        is_share = len(origins) == 2 and any(value.dimension == "ratio" and value not in unsaid for value in origins)
        return not unsaid or (is_share and unsaid[0].dimension == "money")

    def _settle(self, first: _Open, figure: Figure) -> None:
        value = first.value if first.value.unit or not figure.value.unit else figure.value
        figure = replace(figure, value=value, written=first.c.claim.written(first.token))
        self.found.append(figure)
        for each in [each for each in self._open if each is first or each.value.follows_from(value)]:
            self._open.remove(each)
            each.c.calculated[each.token] = figure.steps
            each.c.operands += [self.sources[token] for token in self.sources if token in figure.origins]


def _is_stated(c: Comparison, token: Token) -> bool:
    """A result may happen to equal some other value of the source, far from the claim's evidence."""
    return bool(best_presence(token, c.evidence.parsed_texts) or (c.stated(token) and not c.question.values))


def _is_share(token: Token) -> bool:
    return token.value is not None and token.value.dimension == "ratio"


def _leaf(written: str, token: Token) -> Figure:
    assert token.value
    return Figure(token.value, written, frozenset({token}))


def _workings(c: Comparison) -> Iterator[tuple[re.Match[str], Working]]:
    for match in _EQUATION.finditer(c.claim.text) if "=" in c.claim.text or "≈" in c.claim.text else ():
        try:
            yield match, redo(match[0])
        except CalculationError:
            continue


def _bases(c: Comparison, share: Spot) -> list[Spot]:
    """The amount that 合同总价的10% or "10% of the Price" is a share of."""
    if not share.token.value or share.token.value.dimension != "ratio":
        return []
    side = share.parsed.before(share.token) if share.parsed.is_chinese else share.parsed.after(share.token)
    words = [token for token in side[: BASE_WORDS + 1] if token.kind == "word"]
    found = c.corpus.search(dict.fromkeys(search_terms(" ".join(token.text for token in words)), 1.0), BASE_CANDIDATES)
    amounts = c.spots(lambda token: token.value and token.value.dimension == "money", found)
    named = {spot: sum(token.key in {each.key for each in spot.clause} for token in words) for spot in amounts}
    best = max(named, key=named.__getitem__, default=None)
    return [best] if best and 2 * named[best] > len(words) else []


def _chance(value: Quantity, reached: Sequence[Figure]) -> float:
    """How likely it is that a wrong value, as round as this one and about as large, could be reached too."""
    if value.dimension == "date":
        return len({figure.value.date for figure in reached if figure.value.dimension == "date"}) / NEAR_DAYS
    try:
        size = arithmetic.count_of(value)
    except CalculationError:
        return 1.0
    grain = min(arithmetic.last_place(size), size / COARSEST_GRAIN) or 1
    others = {arithmetic.count_of(figure.value) for figure in reached if figure.value.amount} - {size}
    near = sum(
        size / 2 <= other <= size * 2 and other % min(grain, arithmetic.last_place(size)) == 0 for other in others
    )
    return float(near / max(float(size * 3 / 2 / grain), 1.0))
