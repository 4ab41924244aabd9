"""What reviews and incidents cost, in time and in money."""

from typing import Any

from django.db.models import Aggregate, Count, DurationField, F, Q, QuerySet, Sum
from django.utils.translation import gettext as _

from review.incidents.models import UPHELD, Incident, Stage
from review.models import Level, Task
from review.reports.rates import closed_tasks
from review.reports.tables import Cell, Scope, Table, amount, count, duration


class TimeOpen(Aggregate):
    """A percentile of the time from a row's creation to its closing."""

    template = "percentile_cont(%(fraction)s) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field: Any = DurationField()

    def __init__(self, fraction: float) -> None:
        super().__init__(F("closed_at") - F("created_at"), fraction=fraction)


def missed_tasks(scope: Scope) -> QuerySet[Task]:
    return scope.project.tasks.filter(scope.period.holds("missed_at"))


def new_incidents(scope: Scope) -> QuerySet[Incident]:
    return scope.project.incidents.filter(UPHELD, scope.period.holds("created_at"))


def closed_incidents(scope: Scope) -> QuerySet[Incident]:
    return scope.project.incidents.filter(UPHELD, scope.period.holds("closed_at"))


def review_time(scope: Scope) -> Table:
    decided = _times(closed_tasks(scope), "level")
    missed = dict(missed_tasks(scope).values_list("level").annotate(Count("pk")))
    rows = [
        [
            Cell(level.label),
            *_time_cells(decided.get(level), scope.cases("reviews", level=level.value)),
            count(missed.get(level, 0), scope.cases("missed", level=level.value)),
        ]
        for level in Level
    ]
    header = [_("Level"), _("Tasks decided"), _("Median time"), _("90th percentile"), _("Missed deadlines")]
    explanation = _("Clock time from the opening of a task to its decision, by the level that decided it.")
    return Table("review-time", _("Review time"), explanation, header, rows, charted=2)


def closure_time(scope: Scope) -> Table:
    closed = _times(closed_incidents(scope), "stage")
    still_open = dict(new_incidents(scope).filter(closed_at=None).values_list("stage").annotate(Count("pk")))
    rows = [
        [
            Cell(str(stage.label)),
            *_time_cells(closed.get(stage), scope.incidents(stage=stage, closed="on")),
            count(still_open.get(stage, 0), scope.incidents(stage=stage, status="open")),
        ]
        for stage in Stage
    ]
    header = [_("Stage that failed"), _("Tickets closed"), _("Median time"), _("90th percentile"), _("Still open")]
    explanation = _("From an incident to its closing, which takes a passing regression run.")
    return Table("closure-time", _("Ticket closure time"), explanation, header, rows, charted=2)


def loss(scope: Scope) -> Table:
    grouped = new_incidents(scope).values_list("reason_code")
    sums = grouped.annotate(Count("pk"), costly=Count("pk", filter=Q(loss__gt=0)), total=Sum("loss", default=0))
    reasons, rows = scope.reasons(), []
    for code, incidents, costly, total in sums.order_by("-total", "reason_code"):
        url = scope.incidents(reason=code, loss="on")
        figures = [count(incidents, scope.incidents(reason=code)), count(costly, url), amount(total, url)]
        rows.append([Cell(reasons.get(code, code)), *figures])
    header = [_("Reason code"), _("Incidents"), _("With a loss"), _("Loss")]
    return Table("loss", _("Loss"), _("The amounts entered on this period's incidents."), header, rows, charted=3)


def _times(rows: QuerySet[Any], by: str) -> dict[Any, list[Any]]:
    grouped = rows.values_list(by).annotate(Count("pk"), median=TimeOpen(0.5), slow=TimeOpen(0.9))
    return {key: figures for key, *figures in grouped}


def _time_cells(figures: list[Any] | None, url: str) -> list[Cell]:
    size, median, slow = figures or (0, None, None)
    return [count(size, url), duration(median, url), duration(slow)]
