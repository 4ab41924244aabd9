"""Narrowing the list of incidents. Reports link here, so each of their figures is a filter."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from review.incidents.models import UPHELD, Incident, IncidentStatus, Origin, Stage

# Stands for an empty value, since an empty parameter means "any".
BLANK = "-"

COLUMNS = {
    "status": "status",
    "origin": "origin",
    "stage": "stage",
    "reason": "reason_code",
    "field": "field",
    "document_type": "document__document_type",
    "article": "article",
    "expected": "mistake__expected",
    "written": "mistake__written",
}


def start_of(day: date) -> datetime:
    """Days are the installation's, so that a figure is the same for every reader."""
    return datetime.combine(day, time(), timezone.get_default_timezone())


class DayField(forms.DateField):
    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})
    default_validators = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2199, 12, 31))]


class IncidentFilter(forms.Form):
    status = forms.ChoiceField(label=_("Status"), choices=[("", _("Any status")), *IncidentStatus.choices])
    origin = forms.ChoiceField(label=_("How it was found"), choices=[("", _("Any origin")), *Origin.choices])
    stage = forms.ChoiceField(label=_("Stage that failed"), choices=[("", _("Any stage")), *Stage.choices])
    reason = forms.CharField(label=_("Reason code"))
    field = forms.CharField(label=_("Field"))
    document_type = forms.CharField(label=_("Document type"))
    article = forms.CharField(label=_("Clause"))
    expected = forms.CharField(label=_("The source says"))
    written = forms.CharField(label=_("The answer says"))
    first = DayField(label=_("First day"))
    last = DayField(label=_("Last day"))
    closed = forms.BooleanField(label=_("By the day of closing"))
    loss = forms.BooleanField(label=_("With a loss"))

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        for field in self.fields.values():
            field.required = False

    def apply(self, incidents: QuerySet[Incident]) -> QuerySet[Incident]:
        if not self.is_valid():
            return incidents.none()
        wanted = self.cleaned_data
        for name, column in COLUMNS.items():
            if wanted[name] == BLANK:
                incidents = incidents.exclude(**{f"{column}__gt": ""})
            elif wanted[name]:
                incidents = incidents.filter(**{column: wanted[name]})
        if self.from_reports and not wanted["status"]:
            incidents = incidents.filter(UPHELD)
        moment = "closed_at" if wanted["closed"] else "created_at"
        if wanted["first"]:
            incidents = incidents.filter(**{f"{moment}__gte": start_of(wanted["first"])})
        if wanted["last"]:
            incidents = incidents.filter(**{f"{moment}__lt": start_of(wanted["last"] + timedelta(days=1))})
        return incidents.filter(loss__gt=0) if wanted["loss"] else incidents

    @property
    def from_reports(self) -> list[forms.BoundField]:
        """The filters in force that the page has no control for."""
        return [field for field in self if field.value() and field.name not in ("status", "origin", "stage", "reason")]
