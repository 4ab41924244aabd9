"""Shadow mode: a trial on live traffic, which records verdicts but opens no task and releases nothing."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from django.db.models import QuerySet
from django.db.models.functions import TruncDate

from accounts.models import ApiKey, Project, User
from audit.log import record
from core.changes import changing
from grounding.models import Run, RunStatus, ShadowKey


@dataclass
class Tally:
    answers: int = 0
    would_hold: int = 0
    tasks: int = 0
    signatures: int = 0

    @property
    def would_release(self) -> int:
        return self.answers - self.would_hold

    @property
    def signatures_per_100(self) -> float:
        return round(100 * self.signatures / (self.answers or 1), 1)


@dataclass
class ShadowReport:
    total: Tally = field(default_factory=Tally)
    days: dict[date, Tally] = field(default_factory=dict)
    levels: Counter[str] = field(default_factory=Counter)  # tasks
    rules: Counter[str] = field(default_factory=Counter)  # held answers


def set_shadow(key: ApiKey, shadow: bool, *, actor: User) -> None:
    with changing(key.project_id):
        if shadow == ShadowKey.objects.filter(api_key=key).exists():
            return
        if shadow:
            ShadowKey.objects.create(api_key=key)
        else:
            ShadowKey.objects.filter(api_key=key).delete()
        record(key.project_id, "key.shadow_set", key, actor=actor, shadow=shadow)


def shadow_runs(project: Project, since: date | None = None, until: date | None = None) -> QuerySet[Run]:
    """Days are those of the current time zone, and both ends count."""
    runs = project.runs.filter(status=RunStatus.SHADOWED)
    return runs.filter(created_at__date__range=(since or date.min, until or date.max))


def shadow_report(runs: QuerySet[Run]) -> ShadowReport:
    """The same answer, held again, would have shared its task, so it adds no load."""
    report, opened = ShadowReport(), set()
    rows = runs.order_by("created_at").values_list(TruncDate("created_at"), "forecast", "verdict__rules")
    for day, forecast, rules in rows.iterator(2000):
        opens_task = forecast is not None and forecast["task"] not in opened
        for tally in (report.total, report.days.setdefault(day, Tally())):
            tally.answers += 1
            tally.would_hold += forecast is not None
            tally.tasks += opens_task
            tally.signatures += forecast["signatures_required"] if opens_task else 0
        report.rules.update(rules)
        if opens_task:
            opened.add(forecast["task"])
            report.levels[forecast["level"]] += 1
    return report
