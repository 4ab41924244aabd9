"""Which tables each report has."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Count, Sum
from django.utils.translation import gettext as _

from review.incidents.models import Origin
from review.reports import effort, holds, patterns, rates
from review.reports.recurrence import recurrence
from review.reports.tables import Cell, Scope, Table, amount, count, duration, share


class Headline(NamedTuple):
    label: str
    figure: Cell
    remark: str


def overview(scope: Scope) -> list[Table]:
    tables = (rates.hold_rate, rates.escape_rate, effort.review_time, effort.closure_time, effort.loss)
    return [table(scope) for table in tables]


def rules(scope: Scope) -> list[Table]:
    decided = holds.holds_of(scope)
    return [holds.wrong_holds(scope, decided), holds.thresholds(scope, decided)]


def places(scope: Scope) -> list[Table]:
    return [*patterns.heat_maps(scope), patterns.clusters(scope)]


def learning(scope: Scope) -> list[Table]:
    return [recurrence(scope)]


def everything(scope: Scope) -> list[Table]:
    return [*overview(scope), *rules(scope), *places(scope), *learning(scope)]


SECTIONS: dict[str, Callable[[Scope], list[Table]]] = {
    "overview": overview,
    "rules": rules,
    "patterns": places,
    "learning": learning,
    "month": everything,
}


def headlines(scope: Scope, tables: list[Table]) -> list[Headline]:
    """The period's totals. `tables` must include the overview."""
    by_name = {table.name: table for table in tables}

    def total(name: str, column: int) -> int:
        return int(sum(row[column].value or 0 for row in by_name[name].rows))

    runs, held, checks = total("hold-rate", 1), total("hold-rate", 2), total("escape-rate", 1)
    _checks, _wrong, rate, low, high = rates.escape_cells(scope, scope.period, checks, total("escape-rate", 2))
    interval = _("%(low)s to %(high)s, from %(checks)d spot checks") % {
        "low": low.text,
        "high": high.text,
        "checks": checks,
    }
    review = rates.closed_tasks(scope).aggregate(median=effort.TimeOpen(0.5))["median"]
    incidents = effort.new_incidents(scope).aggregate(size=Count("pk"), loss=Sum("loss"))
    return [
        Headline(_("Hold rate"), share(held, runs, scope.cases("held")), _("of %s runs") % f"{runs:,}"),
        Headline(_("Escape rate"), rate, interval if checks else _("No spot checks were decided")),
        Headline(
            _("Reported escapes"),
            count(total("escape-rate", 6), scope.incidents(origin=Origin.ESCAPE)),
            _("Released, then reported as wrong"),
        ),
        Headline(
            _("Median review time"),
            duration(review, scope.cases("reviews")),
            _("Missed deadlines: %d") % total("review-time", 4),
        ),
        Headline(
            _("Incidents"), count(incidents["size"], scope.incidents()), _("Still open: %d") % total("closure-time", 4)
        ),
        Headline(
            _("Loss"),
            amount(incidents["loss"], scope.incidents(loss="on")),
            _("Incidents with a loss: %d") % total("loss", 2),
        ),
    ]
