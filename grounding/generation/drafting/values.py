"""Typed values, parsed from the document's words, and what follows from them by arithmetic."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

from dateutil.relativedelta import relativedelta

from core.folding import fold
from grounding.generation.drafting.rates import rates_of
from grounding.generation.drafting.template import Kind
from grounding.generation.drafting.words import UNIT_NAMES
from grounding.verifier.language.quantities import Quantity, find_quantities

_FORMULA = re.compile(r"\s*(\w+)\s*([-+*/])\s*(\w+)\s*")
PLACES = 6
_SECONDS = {"day": 86_400, "hour": 3_600, "minute": 60}


@dataclass(frozen=True)
class Value:
    """A quantity in the unit that a reader would use."""

    quantity: Quantity
    per: str = ""  # what it is counted by, such as `month` or `month/m2`

    @property
    def key(self) -> str:
        return f"{self.quantity.key}/{self.per}"

    @property
    def measured(self) -> tuple[Fraction | None, str]:
        """Its amount and unit. The verifier compares periods in seconds, which nobody reads."""
        amount, unit = self.quantity.amount, self.quantity.unit
        if unit != "second" or amount is None:
            return amount, unit
        if self.quantity.written and amount == self.quantity.written * _SECONDS["hour"]:
            return self.quantity.written, "hour"
        unit = next((name for name, seconds in _SECONDS.items() if amount % seconds == 0), unit)
        return amount / _SECONDS.get(unit, 1), unit


def parse(kind: Kind, value: str) -> Value | None:
    """The one exact value of this kind that `value` states."""
    folded = fold(value).text
    stated = {each.quantity.key: each for each in find_quantities(folded) if each.quantity.dimension == kind}
    if len(stated) != 1 or (found := stated.popitem()[1]).quantity.vague:
        return None
    return Value(found.quantity, "/".join(dict.fromkeys(rate.per for rate in rates_of(folded, found))))


def as_json(value: Value) -> dict[str, Any]:
    quantity, (amount, unit) = value.quantity, value.measured
    if amount is None:
        day = _day(quantity)
        parts = dict(zip(("year", "month", "day"), quantity.date, strict=True))
        return {"type": "date", "date": day and day.isoformat(), **parts}
    named = {"unit": "" if quantity.dimension == "ratio" else unit, "per": value.per}
    return {
        "type": quantity.dimension,
        "amount": _decimal(amount),
        **{key: each for key, each in named.items() if each},
    }


def as_text(value: Value, language: str = "en") -> str:
    amount, unit = value.measured
    if amount is None:
        return "-".join(f"{part:02}" for part in value.quantity.date if part)
    if value.quantity.dimension == "ratio":
        return f"{_decimal(round(amount * 100, 4))}%{unit_text(value, language)}"
    gap = "" if language == "zh" and unit in UNIT_NAMES else " "
    return f"{_decimal(amount)}{gap}{unit_text(value, language)}"


def unit_text(value: Value, language: str) -> str:
    amount, unit = value.measured

    def named(code: str, is_plural: bool) -> str:
        return UNIT_NAMES[code][language][is_plural] if code in UNIT_NAMES else code

    own = "" if value.quantity.dimension == "ratio" else named(unit, amount != 1 or language == "zh")
    return "/".join([own, *(named(each, False) for each in value.per.split("/") if each)])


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
    day, (amount, unit) = _day(start), Value(period).measured
    # Working days depend on a calendar that the document does not give.
    if not day or amount is None or amount.denominator != 1 or unit not in ("day", "month"):
        return None
    try:
        day += relativedelta(days=int(amount)) if unit == "day" else relativedelta(months=int(amount))
    except (OverflowError, ValueError):
        return None
    return Quantity("date", "date", None, date=(day.year, day.month, day.day))


def _between(end: Quantity, start: Quantity) -> Quantity | None:
    last, first = _day(end), _day(start)
    return Quantity("period", "second", Fraction((last - first).days * _SECONDS["day"])) if last and first else None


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


def compute(first: Value, operator: str, second: Value) -> Value | None:
    """A monthly rent and a deposit have no sum, and a daily rate of a price is itself daily."""
    if (first.per and second.per) if operator == "*" else first.per != second.per:
        return None
    operation = OPERATIONS[first.quantity.dimension, operator, second.quantity.dimension]
    result = operation(first.quantity, second.quantity)
    return Value(result, "" if operator == "/" else first.per or second.per) if result else None
