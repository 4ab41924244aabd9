"""Exact arithmetic on values with units. Each operation raises CalculationError where its result would mean nothing."""

import calendar
import datetime
from dataclasses import replace
from fractions import Fraction
from functools import cache

import holidays

from grounding.verifier.language.amounts import UNITS
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.thresholds import APPROXIMATION_SHARE, ROUNDING_SHARE

DAY = 86_400
_COMMON_YEAR = 2001  # stands in where no date names its year
_MOST_WORKING_DAYS = 1000
_DAYS_IN_MONTH = (28, 31)
_ONE = Fraction(1)
_SIZED = ("period", "measure")  # these are written in units of several sizes
# In a product, the unit that comes first here is the result's, and the other value only counts.
_LEADING = ("money", "measure", "period", "count", "ratio", "number")


class CalculationError(ValueError):
    pass


def plain(amount: Fraction | int) -> Quantity:
    return Quantity("number", "", Fraction(amount), Fraction(amount))


def days(count: int) -> Quantity:
    return Quantity("period", "second", Fraction(count * DAY), Fraction(count), spelling="日")


def count_of(value: Quantity) -> Fraction:
    """The number that a value multiplies by: 25 for 25日, 2 for 2年, 1/10 for 10%."""
    if value.amount is None or value.vague or value.disputed:
        raise CalculationError("not an exact number")
    return value.amount / _size(value) if value.dimension in _SIZED else value.amount


def add(first: Quantity, second: Quantity) -> Quantity:
    if second.dimension == "date":
        first, second = second, first
    return _shifted(first, second, 1) if first.dimension == "date" else _sum(first, second, 1)


def subtract(first: Quantity, second: Quantity) -> Quantity:
    """One date less another is the days between them, or the months where either names no day."""
    if first.dimension == "date" == second.dimension:
        return _between(second, first)
    return _shifted(first, second, -1) if first.dimension == "date" else _sum(first, second, -1)


def multiply(first: Quantity, second: Quantity) -> Quantity:
    product = count_of(first) * count_of(second)
    dimensions = {first.dimension, second.dimension}
    if not dimensions <= set(_LEADING) or first.dimension == "money" == second.dimension:
        raise CalculationError("these cannot be multiplied")
    if dimensions == {"ratio", "number"}:
        return plain(product)
    return _counting(min(first, second, key=lambda value: _LEADING.index(value.dimension)), product)


def divide(first: Quantity, second: Quantity) -> Quantity:
    if not count_of(second):
        raise CalculationError("division by zero")
    quotient = count_of(first) / count_of(second)
    if first.unit == second.unit:
        return plain(quotient * _size(first) / _size(second))
    if first.dimension == "money" == second.dimension:
        raise CalculationError("two currencies")
    return _counting(first, quotient)


def compare(first: Quantity, second: Quantity) -> int:
    """-1, 0 or 1, as the first is less than, equal to or more than the second."""
    if {first.unit, second.unit} == {"second", "month"}:
        return _compare_periods(first, second)
    difference = count_of(subtract(first, second))
    return (difference > 0) - (difference < 0)


def least(*values: Quantity) -> Quantity:
    return values[0] if all(compare(values[0], other) <= 0 for other in values) else least(*values[1:])


def greatest(*values: Quantity) -> Quantity:
    return values[0] if all(compare(values[0], other) >= 0 for other in values) else greatest(*values[1:])


def agrees(written: Quantity, exact: Quantity, *, approximate: bool = False) -> bool:
    """Whether `written` is the exact result, or that result rounded to the last digit written."""
    if "date" in (written.dimension, exact.dimension):
        return written.dimension == exact.dimension and all(
            None in pair or pair[0] == pair[1] for pair in zip(written.date, exact.date, strict=True)
        )
    try:
        error = abs(count_of(subtract(written, exact)))
        shown = abs(count_of(written))
    except CalculationError:
        return False
    if error > shown * (APPROXIMATION_SHARE if approximate else ROUNDING_SHARE):
        return False
    finest = Fraction(1, 100) if written.dimension == "ratio" else Fraction(1)
    place = last_place(shown) if approximate else min(last_place(shown), finest)
    return error <= place / 2


def show(value: Quantity) -> str:
    if value.dimension == "date":
        return "-".join(f"{part:02}" for part in value.date if part)
    if value.dimension == "ratio":
        return f"{_figures(count_of(value) * 100)}%"
    if value.dimension == "money":
        return f"{_figures(count_of(value))}元" if value.unit == "CNY" else f"{value.unit} {_figures(count_of(value))}"
    unit = value.spelling or {"second": "days", "month": "months"}.get(value.unit, "")
    return f"{_figures(count_of(value))}{' ' if unit.isascii() else ''}{unit}".strip()


def _figures(amount: Fraction) -> str:
    whole, decimals = divmod(round(abs(amount) * 10**4), 10**4)
    return f"{'-' if amount < 0 else ''}{whole:,}.{decimals:04}".rstrip("0").rstrip(".")


def last_place(amount: Fraction) -> Fraction:
    """100 for 33,200, and 1/100 for 333.33."""
    places = (Fraction(10) ** power for power in range(12, -13, -1))
    return next((place for place in places if amount and amount % place == 0), Fraction(0))


def _size(value: Quantity) -> Fraction:
    """How many of its base unit the unit that it is written in holds."""
    if value.dimension not in _SIZED:
        return _ONE
    return UNITS[value.spelling][2] if value.spelling in UNITS else Fraction(DAY if value.unit == "second" else 1)


def _counting(like: Quantity, count: Fraction) -> Quantity:
    return replace(like, amount=count * _size(like) if like.dimension in _SIZED else count, written=count)


def _sum(first: Quantity, second: Quantity, sign: int) -> Quantity:
    """A bare number takes the unit of the value beside it, and so does a count: 48人日 − 30."""
    if first.unit == second.unit:
        other = count_of(second) * _size(second) / _size(first) if first.dimension in _SIZED else count_of(second)
        return _counting(first, count_of(first) + other if sign > 0 else count_of(first) - other)
    if "number" not in (first.dimension, second.dimension) and {first.dimension, second.dimension} != {"count"}:
        raise CalculationError("different units")
    return _counting(second if first.dimension == "number" else first, count_of(first) + sign * count_of(second))


def _compare_periods(first: Quantity, second: Quantity) -> int:
    """Days against months, where the answer is the same however long the months are."""
    if first.unit == "month":
        return -_compare_periods(second, first)
    in_days, months = (count_of(value) * _size(value) for value in (first, second))
    years, rest = divmod(months, 12)
    if in_days / DAY < years * 365 + rest * _DAYS_IN_MONTH[0]:
        return -1
    if in_days / DAY > years * 366 + rest * _DAYS_IN_MONTH[1]:
        return 1
    raise CalculationError("it depends on which months")


def _day(value: Quantity, year: int | None = None) -> datetime.date:
    own_year, month, day = value.date
    try:
        return datetime.date(own_year or year or _COMMON_YEAR, month or 1, day or 1)
    except ValueError:
        raise CalculationError("no such date") from None


def _between(start: Quantity, end: Quantity) -> Quantity:
    first, last = _day(start, end.date[0]), _day(end, start.date[0])
    if start.date[2] and end.date[2]:
        return days((last - first).days)
    months = (last.year - first.year) * 12 + (last.month - first.month if start.date[1] and end.date[1] else 0)
    return Quantity("period", "month", Fraction(months), Fraction(months), spelling="个月")


def _shifted(date: Quantity, period: Quantity, sign: int) -> Quantity:
    """The starting day is not counted, as the Civil Code has it."""
    length = sign * count_of(period) * _size(period) / (DAY if period.unit == "second" else 1)
    needs = {"month": date.date[1] or not length % 12, "second": date.date[2], "workday": all(date.date)}
    if length.denominator != 1 or not needs.get(period.unit):
        raise CalculationError("this period cannot be counted from this date")
    try:
        day = _moved(_day(date), int(length), period)
    except (OverflowError, ValueError):
        raise CalculationError("no such date") from None
    year, month, day_of_month = date.date
    return replace(date, date=(year and day.year, month and day.month, day_of_month and day.day))


def _moved(day: datetime.date, length: int, period: Quantity) -> datetime.date:
    if period.unit == "second":
        return day + datetime.timedelta(length)
    if period.unit == "month":
        year, month = divmod(day.year * 12 + day.month - 1 + length, 12)
        return datetime.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
    if abs(length) > _MOST_WORKING_DAYS:
        raise OverflowError
    return _calendar(in_china=not period.spelling.isascii()).get_nth_working_day(day, length)


@cache
def _calendar(*, in_china: bool) -> holidays.HolidayBase:
    """工作日 follow China's holidays and make-up days. "Business days" name no country, so they skip weekends only."""
    return holidays.country_holidays("CN") if in_china else holidays.HolidayBase()
