"""Typed values, parsed from the document's words, and what follows from them by arithmetic."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

from dateutil.relativedelta import relativedelta

from core.folding import fold
from grounding.generation.drafting.template import Kind
from grounding.verifier.language.quantities import Quantity, find_quantities

_FORMULA = re.compile(r"\s*(\w+)\s*([-+*/])\s*(\w+)\s*")
PLACES = 6


def parse(kind: Kind, value: str) -> Quantity | None:
    """The one exact value of this kind that `value` states."""
    stated = {each.quantity.key: each.quantity for each in find_quantities(fold(value).text)}
    matching = [quantity for quantity in stated.values() if quantity.dimension == kind]
    return matching[0] if len(matching) == 1 and not matching[0].vague else None


def as_json(quantity: Quantity) -> dict[str, Any]:
    if quantity.amount is None:
        day = _day(quantity)
        parts = dict(zip(("year", "month", "day"), quantity.date, strict=True))
        return {"type": "date", "date": day and day.isoformat(), **parts}
    unit = {} if quantity.dimension == "ratio" else {"unit": quantity.unit}
    return {"type": quantity.dimension, "amount": _decimal(quantity.amount), **unit}


def as_text(quantity: Quantity) -> str:
    if quantity.amount is None:
        return "-".join(f"{part:02}" for part in quantity.date if part)
    if quantity.dimension == "ratio":
        return f"{_decimal(round(quantity.amount * 100, 4))}%"
    return f"{_decimal(quantity.amount)} {quantity.unit}"


def _decimal(amount: Fraction) -> str:
    """As text, since a float would lose cents."""
    scaled = Decimal(f"{round(amount * 10**PLACES)}e-{PLACES}")
    return f"{scaled:f}".rstrip("0").rstrip(".")


def _day(quantity: Quantity) -> date | None:
    year, month, day = quantity.date
    try:
        return date(year, month, day) if year and month and day else None
    except ValueError:
        return None


def _later(start: Quantity, period: Quantity) -> Quantity | None:
    day, amount = _day(start), period.amount
    # Working days depend on a calendar that the document does not give.
    if not day or amount is None or amount.denominator != 1 or period.unit not in ("day", "month"):
        return None
    try:
        day += relativedelta(days=int(amount)) if period.unit == "day" else relativedelta(months=int(amount))
    except (OverflowError, ValueError):
        return None
    return Quantity("date", "date", None, date=(day.year, day.month, day.day))


def _between(end: Quantity, start: Quantity) -> Quantity | None:
    last, first = _day(end), _day(start)
    return Quantity("period", "day", Fraction((last - first).days)) if last and first else None


def _sum(sign: int) -> Callable[[Quantity, Quantity], Quantity | None]:
    def add(one: Quantity, other: Quantity) -> Quantity | None:
        if one.amount is None or other.amount is None or one.unit != other.unit:
            return None
        return Quantity("money", one.unit, one.amount + sign * other.amount)

    return add


def _part(whole: Quantity, ratio: Quantity) -> Quantity | None:
    if whole.amount is None or ratio.amount is None:
        return None
    return Quantity("money", whole.unit, whole.amount * ratio.amount)


def _share(part: Quantity, whole: Quantity) -> Quantity | None:
    if part.amount is None or not whole.amount or part.unit != whole.unit:
        return None
    return Quantity("ratio", "ratio", part.amount / whole.amount)


OPERATIONS: dict[tuple[str, str, str], Callable[[Quantity, Quantity], Quantity | None]] = {
    ("date", "+", "period"): _later,
    ("date", "-", "date"): _between,
    ("money", "+", "money"): _sum(1),
    ("money", "-", "money"): _sum(-1),
    ("money", "*", "ratio"): _part,
    ("money", "/", "money"): _share,
}


def terms_of(formula: str) -> tuple[str, str, str]:
    """A formula's first field, operator and second field. All are empty if it is not one."""
    match = _FORMULA.fullmatch(formula)
    return (match[1], match[2], match[3]) if match else ("", "", "")


def compute(first: Quantity, operator: str, second: Quantity) -> Quantity | None:
    return OPERATIONS[first.dimension, operator, second.dimension](first, second)
