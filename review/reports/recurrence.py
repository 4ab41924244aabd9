"""Whether a mistake came back less often once the model had been taught it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import accumulate

from django.db.models import Count
from django.urls import reverse
from django.utils.translation import gettext as _

from review.coach.models import Lesson
from review.incidents.filters import BLANK
from review.incidents.models import UPHELD
from review.reports.patterns import describe
from review.reports.periods import Period, bucket, day_of
from review.reports.tables import NOTHING, Cell, Scope, Table, count

WINDOW = timedelta(days=30)
MOST_LESSONS = 50

Kind = tuple[str, str, str]


def recurrence(scope: Scope) -> Table:
    lessons = Lesson.objects.filter(scope.period.holds("approved_at"), project=scope.project).order_by("-approved_at")
    columns = ("incident__reason_code", "incident__mistake__expected", "incident__mistake__written")
    taught = list(lessons.values_list("pk", "approved_at", *columns)[:MOST_LESSONS])
    moments = sorted({approved + shift for _pk, approved, *_kind in taught for shift in (-WINDOW, timedelta(), WINDOW)})
    runs, incidents, reasons = _runs_before(scope, moments), _incident_times(scope, moments), scope.reasons()
    rows = []
    for pk, approved, code, expected, written in taught:
        name = f"#{pk} {reasons.get(code, code)} · {describe(expected, written)}"
        row = [Cell(name, url=reverse("lesson", args=[scope.project.slug, pk])), Cell(str(day_of(approved)))]
        times = incidents[code, expected, written]
        for start, end in ((approved - WINDOW, approved), (approved, approved + WINDOW)):
            size, checked = bisect_left(times, end) - bisect_left(times, start), runs[end] - runs[start]
            days = Period(day_of(start), day_of(end))
            url = scope.incidents(days, reason=code, expected=expected or BLANK, written=written or BLANK)
            rate = Cell(f"{1000 * size / checked:.1f}", 1000 * size / checked) if checked else NOTHING
            row += [count(size, url), rate]
        rows.append(row)
    return Table(
        "recurrence",
        _("Recurrence before and after teaching"),
        _("The same mistake in the 30 days before an item was approved, and in up to 30 days after."),
        [_("Teaching item"), _("Approved on"), _("Before"), _("Per 1,000 runs"), _("After"), _("Per 1,000 runs")],
        rows,
    )


def _runs_before(scope: Scope, moments: Sequence[datetime]) -> dict[datetime, int]:
    """How many runs came between the first moment and each of the others."""
    if not moments:
        return {}
    runs = scope.project.runs.filter(created_at__range=(moments[0], moments[-1]), shadow=False)
    sizes = dict(runs.values_list(bucket("created_at", moments)).annotate(size=Count("*")))
    return dict(zip(moments, accumulate(sizes.get(number, 0) for number in range(len(moments))), strict=True))


def _incident_times(scope: Scope, moments: Sequence[datetime]) -> defaultdict[Kind, list[datetime]]:
    times: defaultdict[Kind, list[datetime]] = defaultdict(list)
    if moments:
        incidents = scope.project.incidents.filter(UPHELD, created_at__range=(moments[0], moments[-1]))
        columns = ("created_at", "reason_code", "mistake__expected", "mistake__written")
        for created_at, code, expected, written in incidents.order_by("created_at").values_list(*columns):
            times[code, expected, written].append(created_at)
    return times
