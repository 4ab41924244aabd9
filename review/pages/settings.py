from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.access import ADMINS, ProjectRequest, project_page
from grounding.rule_titles import rule_title
from grounding.runs import generator_findings
from grounding.runs.verdicts import STANDING_RULE
from grounding.verifier import RULES
from review.configuration import reason_codes, save_reason_code, save_settings, settings_of
from review.models import DeskSettings, ReasonCode

SHORTEST_DAY_MINUTES = 60
SECTIONS = [
    (_("Deadlines"), ["l1_hours", "l2_hours", "l3_hours", "l4_hours", "warning_minutes", "lease_minutes"]),
    (_("Working hours"), ["working_hours", "day_starts", "day_ends"]),
    (_("Thresholds"), ["l3_rejections", "l4_incidents", "spot_check_percent"]),
]


class SettingsForm(forms.ModelForm[DeskSettings]):
    class Meta:
        model = DeskSettings
        fields = [name for _title, names in SECTIONS for name in names]
        widgets = {name: forms.TimeInput({"type": "time"}, "%H:%M") for name in ("day_starts", "day_ends")}

    def clean(self) -> None:
        starts, ends = self.cleaned_data.get("day_starts"), self.cleaned_data.get("day_ends")
        if starts and ends and (ends.hour - starts.hour) * 60 + ends.minute - starts.minute < SHORTEST_DAY_MINUTES:
            self.add_error("day_ends", _("The working day must end at least an hour after it starts."))


class ReasonForm(forms.ModelForm[ReasonCode]):
    rules = forms.MultipleChoiceField(
        label=_("Findings that suggest it"), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = ReasonCode
        fields = ["code", "label_zh", "label_en", "active", "rules"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        rules = dict.fromkeys([*RULES, STANDING_RULE, *generator_findings.RULES, *self.instance.rules])
        self.fields["rules"].choices = [(rule, rule_title(rule)) for rule in rules]  # type: ignore[attr-defined]
        # Decisions and incidents name the code.
        self.fields["code"].disabled = self.instance.pk is not None

    def clean(self) -> None:
        others = [code for code in reason_codes(self.instance.project_id) if code.pk != self.instance.pk]
        if any(other.code.lower() == self.cleaned_data.get("code", "").lower() for other in others):
            self.add_error("code", _("That code exists already."))
        if not self.cleaned_data.get("active") and not any(other.active for other in others):
            self.add_error("active", _("At least one code must stay in use."))


@project_page(ADMINS)
def review_settings(request: ProjectRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None, instance=settings_of(request.project.pk))
    if form.is_valid():
        save_settings(form.instance, actor=request.user)
        messages.success(request, _("Saved. Open tasks keep the deadlines that they have."))
        return redirect("review-settings", request.project.slug)
    sections = [(title, [form[name] for name in names]) for title, names in SECTIONS]
    return render(request, "review/settings.html", {"sections": sections, "codes": reason_codes(request.project.pk)})


@project_page(ADMINS)
def reason_code(request: ProjectRequest, reason_id: int | None = None) -> HttpResponse:
    reason = ReasonCode(project=request.project)
    if reason_id is not None:
        reason = get_object_or_404(request.project.reason_codes, pk=reason_id)
    form = ReasonForm(request.POST or None, instance=reason)
    if form.is_valid():
        save_reason_code(form.instance, actor=request.user)
        messages.success(request, _("Reason code %s is saved.") % form.instance.code)
        return redirect("review-settings", request.project.slug)
    return render(request, "form_page.html", {"title": _("Reason code"), "form": form})
