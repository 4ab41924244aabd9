"""The runs and tasks behind a figure."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from review.reports import effort, holds, rates
from review.reports.tables import Scope

RUNS = {
    "runs": (_("Runs"), rates.judged_runs),
    "held": (_("Held answers"), lambda scope: rates.judged_runs(scope).filter(rates.HELD)),
}
TASKS = {
    "spot_checks": (_("Spot checks"), rates.spot_checks),
    "reviews": (_("Decided tasks"), rates.closed_tasks),
    "missed": (_("Missed deadlines"), effort.missed_tasks),
    "holds": (_("Held answers"), holds.decided_holds),
    "needless": (_("Wrong holds"), lambda scope: holds.decided_holds(scope).filter(holds.NEEDLESS)),
    "caught": (_("Wrong answers that were held"), lambda scope: holds.decided_holds(scope).exclude(holds.NEEDLESS)),
}


class CaseFilter(forms.Form):
    of = forms.ChoiceField(choices=[(name, title) for name, (title, _rows) in (RUNS | TASKS).items()])
    level = forms.IntegerField(required=False, min_value=1, max_value=4)
    rule = forms.CharField(required=False)
    alone = forms.BooleanField(required=False)
    score = forms.IntegerField(required=False, min_value=0, max_value=100)

    def rows(self, scope: Scope) -> QuerySet[Any]:
        wanted = self.cleaned_data
        if wanted["of"] in RUNS:
            return RUNS[wanted["of"]][1](scope).order_by("-created_at").prefetch_related("verdict")
        tasks = TASKS[wanted["of"]][1](scope)
        if wanted["level"]:
            tasks = tasks.filter(level=wanted["level"])
        if rule := wanted["rule"]:
            tasks = tasks.filter(holds.resting_on(rule) if wanted["alone"] else Q(run__verdict__rules__contains=[rule]))
        if wanted["score"]:
            tasks = tasks.alias(score=holds.SCORE).filter(score__gte=wanted["score"])
        return tasks.order_by("-closed_at", "-pk").prefetch_related("run__verdict")
