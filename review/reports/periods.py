"""Spans of whole days, and counting rows into them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil.relativedelta import MO, relativedelta
from django.contrib.postgres.fields import ArrayField
from django.db.models import DateTimeField, F, Func, IntegerField, Q, Value
from django.utils import timezone

from review.incidents.filters import start_of

DAY = timedelta(days=1)
# The longest periods that are charted by the day, by the week and by the month.
MOST_DAYS, MOST_WEEKS, MOST_MONTHS = 45, 30, 36


def day_of(moment: datetime) -> date:
    return timezone.localdate(moment, timezone.get_default_timezone())


def today() -> date:
    return day_of(timezone.now())


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @classmethod
    def week_of(cls, day: date) -> "Period":
        monday = day + relativedelta(weekday=MO(-1))
        return cls(monday, monday + 6 * DAY)

    @classmethod
    def month_of(cls, day: date) -> "Period":
        return cls(day.replace(day=1), day + relativedelta(day=31))

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} – {self.last}"

    @property
    def query(self) -> dict[str, str]:
        return {"first": self.first.isoformat(), "last": self.last.isoformat()}

    def holds(self, column: str) -> Q:
        return Q(**{f"{column}__gte": start_of(self.first), f"{column}__lt": start_of(self.last + DAY)})

    def parts(self, *, by_day: bool = True) -> list["Period"]:
        """Days, weeks, months or years: whichever gives a chart few enough bars."""
        days = (self.last - self.first).days + 1
        if by_day and days <= MOST_DAYS:
            step = relativedelta(days=1)
        elif days <= 7 * MOST_WEEKS:
            step = relativedelta(days=1, weekday=MO)
        else:
            step = relativedelta(months=1, day=1) if days <= 31 * MOST_MONTHS else relativedelta(years=1, yearday=1)
        parts, first = [], self.first
        while first <= self.last:
            parts.append(Period(first, min(first + step - DAY, self.last)))
            first += step
        return parts


def bucket(column: str, starts: Sequence[datetime]) -> Func:
    """How many of these ascending moments the column has reached. Far cheaper than truncating it in a time zone."""
    moments = Value(list(starts), output_field=ArrayField(DateTimeField()))
    return Func(F(column), moments, function="width_bucket", output_field=IntegerField())


def part_of(column: str, parts: Sequence[Period]) -> Func:
    """The position in `parts`, from 1, of the one that holds the column."""
    return bucket(column, [start_of(part.first) for part in parts])
