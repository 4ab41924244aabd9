from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from accounts.keys import valid_keys
from accounts.models import Scope
from grounding.pages.runs import excerpt_of
from grounding.rule_titles import rule_title
from grounding.runs.shadow import set_shadow, shadow_report, shadow_runs

PAGE_SIZE = 20


class PeriodForm(forms.Form):
    since = forms.DateField(label=_("From"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))


@project_page()
def shadow_page(request: ProjectRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    form.is_valid()
    runs = shadow_runs(request.project, **form.cleaned_data)
    report = shadow_report(runs)
    held = runs.filter(forecast__isnull=False).order_by("-created_at").prefetch_related("verdict")
    page = Paginator(held, PAGE_SIZE).get_page(request.GET.get("page"))
    keys = valid_keys().filter(project=request.project, scopes__contains=[Scope.VERIFY])
    context = {
        "form": form,
        "report": report,
        "levels": sorted(report.levels.items()),
        "rules": [(rule_title(rule), count) for rule, count in report.rules.most_common()],
        "page": page,
        "held": [(run, excerpt_of(run), map(rule_title, run.verdict.rules)) for run in page if run.verdict],
        "keys": keys.select_related("shadow").order_by("pk"),
    }
    return render(request, "grounding/shadow.html", context)


@project_page(ADMINS)
@require_POST
def shadow_key(request: ProjectRequest, key_id: int) -> HttpResponse:
    key = get_object_or_404(request.project.keys, pk=key_id)
    set_shadow(key, request.POST.get("shadow") == "on", actor=request.user)
    return redirect("shadow", request.project.slug)
