from datetime import date
from typing import Any

from dateutil.relativedelta import relativedelta
from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from accounts.access import ProjectRequest, project_page
from core.errors import RefusedError
from grounding.generation.spreadsheets import download
from grounding.rule_titles import rule_title
from review.incidents.filters import DayField
from review.reports import sections
from review.reports.cases import RUNS, TASKS, CaseFilter
from review.reports.charts import chart_of
from review.reports.periods import DAY, Period, day_of, today
from review.reports.tables import Scope, as_spreadsheet

PAGE_SIZE = 50
USUAL_DAYS = 30
MOST_MONTHS = 120


class PeriodForm(forms.Form):
    first = DayField(label=_("First day"), required=False)
    last = DayField(label=_("Last day"), required=False)


def _scope(request: ProjectRequest, section: str = "") -> Scope:
    form = PeriodForm(request.GET)
    if not form.is_valid():
        raise RefusedError("invalid", str(_("Enter days between the years 2000 and 2199.")), 400)
    first, last = form.cleaned_data["first"], form.cleaned_data["last"]
    if section == "patterns" and not last:
        return Scope(request.project, Period.week_of(first or today()))
    last = last or today()
    return Scope(request.project, Period(*sorted([first or last - (USUAL_DAYS - 1) * DAY, last])))


def _shown(scope: Scope, section: str) -> dict[str, Any]:
    tables = sections.SECTIONS[section](scope)
    return {
        "section": section,
        "period": scope.period,
        "tables": [(table, chart_of(table)) for table in tables],
        "headlines": sections.headlines(scope, tables) if section in ("overview", "month") else [],
    }


@project_page()
def report(request: ProjectRequest, section: str = "overview") -> HttpResponse:
    scope = _scope(request, section)
    week = Period.week_of(scope.period.first)
    context = {
        "form": PeriodForm(initial=scope.period.query),
        "earlier": week.first - 7 * DAY,
        "later": week.last + DAY,
    }
    return render(request, "reports/report.html", _shown(scope, section) | context)


@project_page()
def months(request: ProjectRequest) -> HttpResponse:
    """Every month since the project began, the unfinished one included."""
    began, latest = day_of(request.project.created_at).replace(day=1), today().replace(day=1)
    listed = (latest - relativedelta(months=back) for back in range(MOST_MONTHS))
    produced = {report.month: report for report in request.project.monthly_reports.all()}
    rows = [(month, produced.get(month)) for month in listed if month >= began]
    return render(request, "reports/months.html", {"section": "month", "months": rows})


@project_page()
def month_report(request: ProjectRequest, year: int, month: int) -> HttpResponse:
    if not (2000 <= year <= today().year and 1 <= month <= 12):
        raise Http404
    scope = Scope(request.project, Period.month_of(date(year, month, 1)))
    return render(request, "reports/month.html", _shown(scope, "month"))


@project_page()
def export(request: ProjectRequest, section: str, name: str, extension: str) -> HttpResponse:
    scope = _scope(request, section)
    table = next((table for table in sections.SECTIONS[section](scope) if table.name == name), None)
    if table is None:
        raise Http404
    return download(f"{name}_{scope.period.first}_{scope.period.last}", extension, *as_spreadsheet(table))


@project_page()
def cases(request: ProjectRequest) -> HttpResponse:
    scope, wanted = _scope(request), CaseFilter(request.GET)
    if not wanted.is_valid():
        raise Http404
    values = wanted.cleaned_data
    context = {
        "title": (RUNS | TASKS)[values["of"]][0],
        "rule": values["rule"] and rule_title(values["rule"]),
        "wanted": values,
        "period": scope.period,
        "are_runs": values["of"] in RUNS,
        "page": Paginator(wanted.rows(scope), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "reports/cases.html", context)
