"""A report's figures, in the one form that is shown, printed, charted, emailed and exported."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any, Literal
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Project
from review.configuration import reason_codes
from review.reports.periods import Period


@dataclass(frozen=True)
class Cell:
    """`value` is what a chart draws, and `url` lists the cases behind it."""

    text: str
    value: float | None = None
    url: str = ""
    heat: int = 0
    unit: Literal["", "share", "hours"] = ""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    explanation: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    # The column to chart, and those that hold the ends of its interval.
    charted: int | None = None
    interval: tuple[int, int] | None = None
    is_share: bool = False
    is_over_time: bool = False


@dataclass(frozen=True)
class Scope:
    """What a report covers."""

    project: Project
    period: Period

    def cases(self, of: str, period: Period | None = None, **filters: Any) -> str:
        return self._link("report-cases", period, {"of": of, **filters})

    def incidents(self, period: Period | None = None, **filters: Any) -> str:
        return self._link("incidents", period, filters)

    def reasons(self) -> dict[str, str]:
        return {reason.code: str(reason) for reason in reason_codes(self.project.pk)}

    def _link(self, page: str, period: Period | None, filters: dict[str, Any]) -> str:
        return f"{reverse(page, args=[self.project.slug])}?{urlencode((period or self.period).query | filters)}"


NOTHING = Cell("—")


def count(number: int, url: str = "") -> Cell:
    return Cell(f"{number:,}", number, url if number else "")


def share(part: float, whole: float = 1, url: str = "") -> Cell:
    return Cell(f"{part / whole:.1%}", part / whole, url, unit="share") if whole else NOTHING


def amount(total: Decimal | None, url: str = "") -> Cell:
    return Cell(f"{total or 0:,.2f}", float(total or 0), url if total else "")


def duration(span: timedelta | None, url: str = "") -> Cell:
    if span is None:
        return NOTHING
    hours = span / timedelta(hours=1)
    longer = _("%.1f h") % hours if hours < 48 else _("%.1f days") % (hours / 24)
    return Cell(_("%.0f min") % (hours * 60) if hours < 1 else longer, hours, url, unit="hours")


def as_spreadsheet(table: Table) -> tuple[list[str], list[list[str | float | None]]]:
    """The header and the rows. Figures are numbers, so their unit moves into the header."""
    suffixes = {"share": " (%)", "hours": f" ({_('hours')})"}
    header = [
        title + next((suffixes[row[column].unit] for row in table.rows if row[column].unit), "")
        for column, title in enumerate(table.header)
    ]
    return header, [[_exported(cell) for cell in row] for row in table.rows]


def _exported(cell: Cell) -> str | float | None:
    if cell.value is None:
        return None if cell is NOTHING else cell.text
    return round(cell.value * 100 if cell.unit == "share" else cell.value, 2)
