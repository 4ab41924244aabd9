"""Each value of a claim must come from its proof's lines, from the asker, or from steps that code has redone."""

import calendar
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from core.bilingual import Bilingual
from grounding.verifier.checks.arithmetic import CalculationError, agrees, count_of
from grounding.verifier.checks.arithmetic_steps import Working, redo
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.proof_sources import stated_values
from grounding.verifier.checks.proof_types import Proof
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.rates import AS_RATES
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import CALENDAR_NUMBERS, DAYS_IN_A_YEAR, LARGEST_OWN_COUNT
from grounding.verifier.verdict import Finding, Step

_UNACCOUNTED = Bilingual(
    "“{words}”既不在所引的原文和问题中，也不是计算的结果。",
    '"{words}" is in neither the cited text nor the question, and no calculation gives it.',
)
_WRONG_STEP = Bilingual("计算不成立：{expression} 应为 {result}。", "A step is wrong: {expression} gives {result}.")
_OTHER_RESULT = Bilingual(
    "计算的结果是 {result}（{expression}），回答写的是“{words}”。",
    'The calculation ends in {result} ({expression}), but the answer says "{words}".',
)
_ROUGHLY = pattern("roughly", "proving")


class Accounts:
    """Where the values of one answer come from."""

    def __init__(self, comparisons: Sequence[Comparison], proofs: Sequence[Proof]) -> None:
        self._claims = list(zip(comparisons, proofs, strict=True))
        self._asked = _values(comparisons[0].facts)
        self._workings: dict[str, Working] = {}
        for step in {step for proof in proofs for step in proof.steps}:
            # What cannot be read as a calculation proves nothing, and does no harm.
            with suppress(CalculationError):
                self._workings[step] = redo(step)
        self._sound: dict[str, Working] = {}
        self._results: list[Quantity] = []
        self._follow_steps([*self._asked, *(value for c in comparisons for value in stated_values(c))])

    def check(self, c: Comparison, proof: Proof) -> Iterator[Finding]:
        # The law may round further than arithmetic does: 3.5年 ≈ 4年. Such a step is unused, but not wrong.
        for working in (self._workings[step] for step in proof.steps if step in self._workings and "≈" not in step):
            if not working.holds:
                yield c.finding("proof", c.whole, _WRONG_STEP, expression=working.expression, result=working.result)
        for token in c.claim.values:
            if not (self._is_proven(c, proof, token) or self._is_repeated(c, proof, token)):
                yield c.finding("proof", [token], _UNACCOUNTED)

    def other_results(self, c: Comparison, proof: Proof) -> Iterator[Finding]:
        """Sound steps that end in another figure than the claim's."""
        if proof.basis == "calculated" and (last := self._unstated_result(c, proof)):
            words = [c.claim.values[0], c.claim.values[-1]]
            yield c.finding("proof", words, _OTHER_RESULT, expression=last.expression, result=last.result)

    def steps(self, proof: Proof) -> tuple[Step, ...]:
        return tuple(Step(working.expression, working.result) for working in self._own(proof))

    def results_in(self, c: Comparison) -> list[Token]:
        return [
            token
            for token in c.claim.values
            if token.value and any(_is_result(c, token.value, result) for result in self._results)
        ]

    def reasons_from_others(self, c: Comparison, proof: Proof) -> bool:
        """Whether a claim that cites nothing only works on what the question and other claims have given."""
        is_worked = bool(self._own(proof) or c.claim.values) and proof.basis in ("calculated", "applied")
        return is_worked and any(other.lines for _, other in self._claims)

    def _own(self, proof: Proof) -> list[Working]:
        return [self._sound[step] for step in proof.steps if step in self._sound]

    def _follow_steps(self, given: list[Quantity]) -> None:
        """In any order, since an answer gives its result first. No step can start from its own result."""
        while ready := {
            step: working
            for step, working in self._workings.items()
            if step not in self._sound and working.holds and _starts_from(working, given, self._results)
        }:
            self._sound |= ready
            self._results += [result for working in ready.values() for result in working.results]

    def _is_proven(self, c: Comparison, proof: Proof, token: Token) -> bool:
        assert token.value
        value, stated = token.value, stated_values(c)
        operands = [operand for working in self._own(proof) for operand in working.operands]
        if any(_is_same(value, each) or _is_dated(c, value, each) for each in (*stated, *operands)):
            return True
        if any(_is_result(c, value, result) for result in self._results):
            return True
        # A figure that the lines have in the same unit, and that the claim leaves out, may be the right one.
        rivals = [each for each in stated if value.rivals(each) and not _says(c, each)]
        if any(_is_same(value, each) or _is_dated(c, value, each) for each in self._asked):
            return proof.basis != "source" or not rivals or _takes_value_from(c, stated)
        return _is_own_count(value, rivals) or _is_rate(c, token, rivals)

    def _is_repeated(self, c: Comparison, proof: Proof, token: Token) -> bool:
        """A claim that reports the source must cite its own lines. Any other may repeat what was proven beside it."""
        return proof.basis != "source" and any(
            token.value and other.value and _is_same(token.value, other.value) and self._is_proven(each, its, other)
            for each, its in self._claims
            if each is not c
            for other in each.claim.values
        )

    def _unstated_result(self, c: Comparison, proof: Proof) -> Working | None:
        """Where a claim has a figure of the kind that its steps end in, one of them must be where they end."""
        own = [working for working in self._own(proof) if working.results]
        last = [each for each in own if not any(_goes_on_from(other, each) for other in own)]
        # A sentence may be several claims, which then share its proof.
        said = _values(each.claim for each, its in self._claims if its == proof)
        if any(_is_result(c, value, working.results[-1]) for working in last for value in said):
            return None
        units = {value.unit for value in _values([c.claim])}
        return next((each for each in reversed(last) if each.results[-1].unit in units and not each.compares), None)


def _goes_on_from(later: Working, earlier: Working) -> bool:
    is_used = any(_is_same(operand, earlier.results[-1]) for operand in later.operands)
    return is_used and later is not earlier and not later.compares


def _values(texts: Iterable[ParsedText]) -> list[Quantity]:
    return [token.value for text in texts for token in text.values if token.value]


def _says(c: Comparison, stated: Quantity) -> bool:
    return any(_is_same(value, stated) for value in _values([c.claim]))


def _takes_value_from(c: Comparison, stated: list[Quantity]) -> bool:
    return any(_says(c, each) for each in stated)


def _is_same(value: Quantity, stated: Quantity) -> bool:
    """A source may leave the unit to its context (÷360), and a day of the month is an ordinal in English."""
    if value.amount and value.amount < 0 and value.dimension == "money":
        value = replace(value, amount=-value.amount)
    is_loose = stated.dimension == "number" or {value.dimension, stated.dimension} == {"ordinal", "period"}
    return value.follows_from(stated) or (is_loose and value.written is not None and value.written == stated.written)


def _is_dated(c: Comparison, value: Quantity, stated: Quantity) -> bool:
    """Whether the value only adds a year, and one that the documents or the asker have."""
    year, *rest = value.date
    texts = [*(text.text for text in c.facts), *(line.source.tight.text for line in c.evidence.core)]
    is_undated = stated.date[0] is None and stated.date[1] is not None and stated.date[1:] == tuple(rest)
    return is_undated and any(str(year) in text for text in texts)


def _is_result(c: Comparison, value: Quantity, result: Quantity) -> bool:
    return agrees(value, result, approximate=bool(_ROUGHLY.search(c.claim.text))) or _is_same(value, result)


def _is_own_count(value: Quantity, rivals: list[Quantity]) -> bool:
    """An answer counts things for itself: 分三种, "two qualifying months"."""
    is_small = value.dimension in ("count", "number", "ordinal") and (value.amount or 0) <= LARGEST_OWN_COUNT
    is_disputed = value.spelling and value.amount != 1 and any(each.spelling == value.spelling for each in rivals)
    return is_small and not is_disputed


def _is_rate(c: Comparison, token: Token, rivals: list[Quantity]) -> bool:
    """The 一天 of 每晚一天, and the "a month" of "1% a month"."""
    rate = AS_RATES.get(token.key) if token.value and token.value.written != 3 else None
    is_one = token.text.startswith(("一", "1", "a ", "one"))
    return is_one and rate is not None and (rate in c.evidence.keys or not rivals)


def _starts_from(working: Working, given: list[Quantity], results: list[Quantity]) -> bool:
    unknown = [
        operand
        for operand in working.operands
        if not any(_is_operand(operand, each) for each in given)
        and not any(agrees(operand, each) or _is_same(operand, each) for each in results)
    ]
    is_product = any(operand.dimension == "money" for operand in working.operands)
    if not all(_is_constant(operand, given, is_product) for operand in unknown):
        return False
    # Constants alone reach any result, so they may only count.
    return len(unknown) < len(working.operands) or all(_is_own_count(each, []) for each in working.results)


def _is_operand(operand: Quantity, given: Quantity) -> bool:
    if operand.dimension == "date" == given.dimension:
        return _is_day_of(operand, given)
    if operand.dimension == "number" and given.dimension == "ratio" and given.amount:
        return operand.amount in (given.amount, given.amount.numerator, given.amount.denominator, given.amount * 100)
    return _is_same(operand, given) or (agrees(operand, given) and operand.written == given.written)


def _is_day_of(operand: Quantity, given: Quantity) -> bool:
    """A step may supply the year, and start from the first or last day of a month that is named."""
    year, month, day = operand.date
    if given.date[2] is None and day not in (None, 1, calendar.monthrange(year or 1, month or 1)[1]):
        return False
    return (given.date[1] is not None and agrees(operand, given)) or operand.follows_from(given)


def _is_constant(operand: Quantity, given: list[Quantity], is_product: bool) -> bool:
    """Small counts and the calendar's own numbers. A year has as many days as the source says, if it says."""
    if operand.dimension not in ("number", "count", "period", "ratio") or operand.amount is None or operand.vague:
        return False
    count = count_of(operand)
    if count in DAYS_IN_A_YEAR:
        return not any(each.written in DAYS_IN_A_YEAR for each in given)
    # Beside a sum of money, months only count: 8,000元 × 4个月.
    if operand.dimension in ("period", "ratio") and not (is_product and operand.unit == "month"):
        return count == 1 or (operand.unit == "month" and operand.amount == 12)
    return count in CALENDAR_NUMBERS or (count.denominator == 1 and count <= LARGEST_OWN_COUNT)
