"""How many answers are held, and how many wrong ones get out."""

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from grounding.evaluation.statistics import Share
from grounding.models import Releaser, Run
from review.incidents.models import UPHELD, IncidentStatus, Origin
from review.models import Outcome, Task, TaskKind
from review.reports.periods import Period, part_of
from review.reports.tables import NOTHING, Cell, Scope, Table, count, share

HELD = ~Q(released_by=Releaser.VERIFIER)
UNREVIEWED = (Outcome.CANCELLED, Outcome.SIGNED_ELSEWHERE)
WRONG = Q(outcome=Outcome.REJECTED) & ~Q(decision__incident__status=IncidentStatus.DISMISSED)


def judged_runs(scope: Scope) -> QuerySet[Run]:
    return scope.project.runs.filter(scope.period.holds("created_at"), verdict__isnull=False, shadow=False)


def closed_tasks(scope: Scope) -> QuerySet[Task]:
    return scope.project.tasks.filter(scope.period.holds("closed_at")).exclude(outcome__in=UNREVIEWED)


def spot_checks(scope: Scope) -> QuerySet[Task]:
    return closed_tasks(scope).filter(kind=TaskKind.SPOT_CHECK)


def hold_rate(scope: Scope) -> Table:
    parts = scope.period.parts()
    runs = judged_runs(scope).values_list(part_of("created_at", parts))
    counted = {part: rest for part, *rest in runs.annotate(Count("pk"), held=Count("pk", filter=HELD))}
    rows = []
    for number, part in enumerate(parts, 1):
        total, held = counted.get(number, (0, 0))
        url = scope.cases("held", part)
        rows.append(
            [Cell(str(part)), count(total, scope.cases("runs", part)), count(held, url), share(held, total, url)]
        )
    return Table(
        "hold-rate",
        _("Hold rate"),
        _("The share of checked answers that went to a reviewer."),
        [_("Dates"), _("Runs"), _("Answers held"), _("Hold rate")],
        rows,
        charted=3,
        is_share=True,
        is_over_time=True,
    )


def escape_rate(scope: Scope) -> Table:
    # A day has too few spot checks to say anything.
    parts = scope.period.parts(by_day=False)
    checks = spot_checks(scope).values_list(part_of("closed_at", parts))
    counted = {part: rest for part, *rest in checks.annotate(Count("pk"), wrong=Count("pk", filter=WRONG))}
    escapes = scope.project.incidents.filter(UPHELD, scope.period.holds("created_at"), origin=Origin.ESCAPE)
    reported = dict(escapes.values_list(part_of("created_at", parts)).annotate(Count("pk")))
    rows = [
        [
            Cell(str(part)),
            *escape_cells(scope, part, *counted.get(number, (0, 0))),
            count(reported.get(number, 0), scope.incidents(part, origin=Origin.ESCAPE)),
        ]
        for number, part in enumerate(parts, 1)
    ]
    return Table(
        "escape-rate",
        _("Escape rate"),
        _(
            "The share of spot checks that failed, with its confidence interval. "
            "Reported escapes are no random sample, so they stand apart."
        ),
        [
            _("Dates"),
            _("Spot checks"),
            _("Found wrong"),
            _("Escape rate"),
            _("Lower bound"),
            _("Upper bound"),
            _("Reported escapes"),
        ],
        rows,
        charted=3,
        interval=(4, 5),
        is_share=True,
        is_over_time=True,
    )


def escape_cells(scope: Scope, period: Period, checked: int, wrong: int) -> list[Cell]:
    url = scope.cases("spot_checks", period)
    interval = [share(end) if checked else NOTHING for end in Share(wrong, checked).interval]
    found = count(wrong, scope.incidents(period, origin=Origin.SPOT_CHECK))
    return [count(checked, url), found, share(wrong, checked, url), *interval]
