"""The results that a few values can give, by the kinds of calculation that contracts call for."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from grounding.verifier.checks import arithmetic
from grounding.verifier.checks.arithmetic import CalculationError, add, divide, multiply, plain, subtract
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.tokens import Token
from grounding.verifier.verdict import Step

_COUNTS = ("period", "count", "measure", "number")
_AMOUNTS = ("money", *_COUNTS)
# How many of a period's unit a year has, for interest at a yearly rate.
_IN_A_YEAR = {"second": (360, 365), "month": (12,)}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True, slots=True)
class Figure:
    """A value that is accounted for."""

    value: Quantity
    written: str
    origins: frozenset[Token]  # the values of the question and of the source that it was calculated from
    steps: tuple[Step, ...] = ()


Operation = tuple[str, Callable[[Quantity, Quantity], Quantity]]


def _share(part: Quantity, whole: Quantity) -> Quantity:
    return replace(divide(part, whole), dimension="ratio", unit="ratio", spelling="%")


def _operations(a: Quantity, b: Quantity, is_ordered: bool) -> Iterator[Operation]:
    """`is_ordered` is true for just one order of the two, so that a sum is not tried twice."""
    if a.dimension == "date":
        yield from [("{} + {}", add), ("{} − {}", subtract)] if b.dimension == "period" else ()
        yield from [("{} − {}", subtract)] if b.dimension == "date" else ()
        return
    if a.dimension == b.dimension and a.unit == b.unit:
        yield from [("{} + {}", add)] if is_ordered else ()
        yield "{} − {}", subtract
        yield from [("{} ÷ {}", _share)] if a.dimension != "ratio" else ()
    if b.dimension == "ratio" and a.dimension in (*_AMOUNTS, "ratio"):
        yield "{} × {}", multiply
        yield "{} × (1 + {})", lambda base, rate: add(base, multiply(base, rate))
        yield "{} × (1 − {})", lambda base, rate: subtract(base, multiply(base, rate))
    if a.dimension == "money" and b.dimension in _COUNTS:
        yield "{} × {}", multiply
        yield "{} ÷ {}", divide
    if a.dimension == "ratio" and b.dimension in _COUNTS:
        yield "{} × {}", lambda rate, times: replace(rate, amount=multiply(rate, times).written)


def _interest(a: Figure, b: Quantity) -> Iterator[Operation]:
    if a.value.dimension == "money" and any(each.value and each.value.dimension == "ratio" for each in a.origins):
        for year in _IN_A_YEAR.get(b.unit, ()):
            yield f"{{}} × {{}} ÷ {year}", _spread_over(year)


def _spread_over(year: int) -> Callable[[Quantity, Quantity], Quantity]:
    return lambda yearly, period: divide(multiply(yearly, period), plain(year))


def results(firsts: Sequence[Figure], seconds: Sequence[Figure]) -> Iterator[Figure]:
    """What one more step gives, on a value of each list. No value is used twice."""
    for first in firsts:
        for second in seconds:
            if first.origins.isdisjoint(second.origins):
                yield from _combined(first, second, first.written <= second.written or firsts is not seconds)
                yield from _combined(second, first, False) if firsts is not seconds else ()


def over_periods(amount: Figure, rate: str, wanted: Collection[str]) -> Iterator[Figure]:
    """What an amount that is due at one rate comes to at each longer one."""
    for longer in _MONTHS.keys() & wanted if rate in _MONTHS and amount.value.dimension == "money" else ():
        if (times := _MONTHS[longer] // _MONTHS[rate]) > 1:
            products = _combined(amount, Figure(plain(times), str(times), frozenset()), is_ordered=False)
            yield from islice(products, 1)


def _combined(a: Figure, b: Figure, is_ordered: bool) -> Iterator[Figure]:
    for form, operate in (*_operations(a.value, b.value, is_ordered), *_interest(a, b.value)):
        with suppress(CalculationError):
            value = operate(a.value, b.value)
            if value.amount is None or value.amount > 0:
                step = Step(form.format(a.written, b.written), arithmetic.show(value))
                yield Figure(value, step.result, a.origins | b.origins, (*a.steps, *b.steps, step))
