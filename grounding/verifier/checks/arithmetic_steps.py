"""Redoes a written step, such as `1,200元 × 10% × 7 = 840元` or `25日 < 60日`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from core.folding import fold
from grounding.verifier.checks import arithmetic
from grounding.verifier.checks.arithmetic import CalculationError
from grounding.verifier.language.quantities import find_quantities
from grounding.verifier.language.quantity import Quantity

LONGEST_STEP = 300

_SIGNS = {"*": "×", "x": "×", "·": "×", "/": "÷", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠", ",": ";"}
_SIGN = re.compile(
    r"""[<>=!]= | [+×*·÷()=≈≠<>≤≥;] | (?<![a-z])(?:x|min|max)(?![a-z])(?<!\d[ ]min)
      | -(?![a-z]) | /(?=[ ]?[\d($£€¥]) | (?<!\d), | ,(?!\d{3}(?!\d))""",
    re.VERBOSE,
)
# A label before the step, and remarks in brackets.
_WORDS_ONLY = re.compile(r"^.*:(?!\d\d(?![\d,]))|\([^\d()]*\)")
# Elsewhere 1季度 is the first quarter.
_QUARTERS = re.compile(r"(?<=\d)(?:季度?| quarter\b)")
_APPROXIMATELY = re.compile(r"约|about|approx|roughly")
_ORDERS = {"<": {-1}, "≤": {-1, 0}, ">": {1}, "≥": {0, 1}, "≠": {-1, 1}}
_RELATIONS = ("=", "≈", *_ORDERS)
_SUMS = {"+": arithmetic.add, "-": arithmetic.subtract}
_PRODUCTS = {"×": arithmetic.multiply, "÷": arithmetic.divide}
_CHOICES = {"min": arithmetic.least, "max": arithmetic.greatest}

Symbol = str | Quantity


@dataclass(frozen=True, slots=True)
class Working:
    """A step as code redid it."""

    holds: bool
    operands: tuple[Quantity, ...]  # what it starts from: each must be accounted for elsewhere
    results: tuple[Quantity, ...]  # what it arrives at, on the way and at the end, both exactly and as written
    expression: str
    result: str  # what code got, or for a comparison ✓ or ✗

    @property
    def compares(self) -> bool:
        return self.result in "✓✗"


def redo(step: str) -> Working:
    """Raises CalculationError if the text is no calculation. One with a wrong result does not hold."""
    if len(step) > LONGEST_STEP:
        raise CalculationError("too long")
    text = _QUARTERS.sub("个季度", _WORDS_ONLY.sub("", fold(step).text.replace("**", "")))
    sides, relations = _sides(_symbols(text))
    operands: list[Quantity] = []
    results: list[Quantity] = []
    values = []
    for index, side in enumerate(sides):
        if len(side) == 1 and isinstance(side[0], Quantity) and _is_result(index, sides, relations):
            values.append(side[0])
            results.append(side[0])
            continue
        leaves = [symbol for symbol in side if isinstance(symbol, Quantity)]
        operands += [leaf for leaf in leaves if not (index and any(arithmetic.agrees(leaf, own) for own in results))]
        values.append(_Expression(side, results).value())
    roughly = bool(_APPROXIMATELY.search(text))
    holds = all(_holds(a, sign, b, roughly) for (a, b), sign in zip(pairwise(values), relations, strict=True))
    if any(sign in _ORDERS for sign in relations):
        return Working(holds, tuple(operands), tuple(results), step.strip(), "✓" if holds else "✗")
    at = next((index for index, side in enumerate(sides) if len(side) > 1), 0)
    written = [part.strip() for part in re.split("[=≈＝]+", step) if find_quantities(fold(part).text)]
    if holds and len(sides[-1]) == 1:
        return Working(holds, tuple(operands), tuple(results), " = ".join(written[:-1]), written[-1])
    return Working(holds, tuple(operands), tuple(results), written[at], arithmetic.show(values[at]))


def _symbols(text: str) -> list[Symbol]:
    in_dates = {
        at for each in find_quantities(text) if each.quantity.dimension == "date" for at in range(each.start, each.end)
    }
    symbols: list[Symbol] = []
    position = 0
    for sign in _SIGN.finditer(text):
        if sign.start() not in in_dates:
            symbols += [*_operand(text[position : sign.start()]), _SIGNS.get(sign[0], sign[0])]
            position = sign.end()
    return [*symbols, *_operand(text[position:])]


def _operand(text: str) -> list[Quantity]:
    """Words around a value only label it: 月租金1,200元, 300元/天."""
    found = [each.quantity for each in find_quantities(text)]
    figures = [value for value in found if value.dimension != "ordinal"] or found
    if len(figures) > 1:
        raise CalculationError("two values with no sign between them")
    return [arithmetic.plain(value.amount or 0) if value.dimension == "ordinal" else value for value in figures]


def _sides(symbols: list[Symbol]) -> tuple[list[list[Symbol]], list[str]]:
    sides: list[list[Symbol]] = [[]]
    relations: list[str] = []
    for symbol in symbols:
        if not (isinstance(symbol, str) and symbol in _RELATIONS):
            sides[-1].append(symbol)
        elif sides[-1] or relations:  # otherwise only a name stood before it: 违约金 = …
            sides.append([])
            relations.append(symbol)
    if not relations and len(sides[0]) < 2:
        raise CalculationError("nothing is calculated")
    return sides, relations


def _is_result(index: int, sides: list[list[Symbol]], relations: list[str]) -> bool:
    if index and relations[index - 1] not in _ORDERS:
        return True
    return index < len(relations) and relations[index] not in _ORDERS and len(sides[index + 1]) > 1


def _holds(left: Quantity, sign: str, right: Quantity, roughly: bool) -> bool:
    if sign in _ORDERS:
        return arithmetic.compare(left, right) in _ORDERS[sign]
    approximate = roughly or sign == "≈"
    return arithmetic.agrees(right, left, approximate=approximate) or arithmetic.agrees(left, right)


class _Expression:
    """Reads one side of a step, with the usual precedence, and notes each result on the way."""

    def __init__(self, symbols: list[Symbol], results: list[Quantity]) -> None:
        self._unread = symbols[::-1]
        self._results = results

    def value(self) -> Quantity:
        value = self._sum()
        if self._unread:
            raise CalculationError("a sign is missing")
        return value

    def _sum(self) -> Quantity:
        return self._series(_SUMS, lambda: self._series(_PRODUCTS, self._factor))

    def _series(self, signs: dict[str, Callable[..., Quantity]], read: Callable[[], Quantity]) -> Quantity:
        value = read()
        while sign := self._take(*signs):
            value = signs[sign](value, (sign == "×" and self._share_of_period()) or read())
            self._results.append(value)
        return value

    def _share_of_period(self) -> Quantity | None:
        """The quarter in 租金 × 3个月 ÷ 1年, which would be lost if the 3 were multiplied in first."""
        match self._unread[-3:]:
            case [Quantity(dimension="period") as whole, "÷", Quantity() as part] if part.unit == whole.unit:
                del self._unread[-3:]
                return arithmetic.divide(part, whole)
        return None

    def _factor(self) -> Quantity:
        if self._unread and isinstance(value := self._unread[-1], Quantity):
            self._unread.pop()
            return value
        choice = self._take(*_CHOICES)
        if not self._take("("):
            raise CalculationError("a value is missing")
        values = [self._sum()]
        while choice and self._take(";"):
            values.append(self._sum())
        if not self._take(")"):
            raise CalculationError("a bracket is not closed")
        return _CHOICES[choice](*values) if choice else values[0]

    def _take(self, *signs: str) -> str | None:
        if self._unread and isinstance(sign := self._unread[-1], str) and sign in signs:
            self._unread.pop()
            return sign
        return None
