"""What reviewers send from a task's page."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec
from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Project, User
from core.errors import RefusedError
from grounding.runs.drafts import MAX_ANSWER_CHARACTERS
from grounding.verifier import SuppliedCitation
from review.decisions.work import Place

MAX_NOTE_CHARACTERS = 10_000
MAX_ACTIONS = 50


class TextField(forms.CharField):
    """Browsers send each line break of a text area as CR LF."""

    widget = forms.Textarea(attrs={"rows": 3})

    def __init__(self, max_length: int = MAX_NOTE_CHARACTERS, *, required: bool = False, **options: Any) -> None:
        super().__init__(max_length=max_length, required=required, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\r", "\n")


def valid(form: forms.BaseForm) -> dict[str, Any]:
    """The form's values, or a refusal that names the first field at fault."""
    for field in form:
        if field.errors:
            raise RefusedError("invalid", f"{field.label}: {field.errors[0]}", 400)
    return form.cleaned_data


class ActForm(forms.Form):
    revision = forms.IntegerField()
    reason_code = forms.CharField(label=_("Reason code"), required=False)
    note = TextField(label=_("Note"))
    overruling = TextField(label=_("Why you release it"))
    to = forms.IntegerField(label=_("Reviewer"), required=False)


class RulingForm(forms.Form):
    """One thing that a reviewer does to the text. `part` is a place among the work's parts."""

    RULINGS = ("accept", "edit", "strike", "undo", "cite", "uncite", "rewrite", "detach", "discard")

    revision = forms.IntegerField()
    ruling = forms.ChoiceField(choices=[(name, name) for name in RULINGS], required=False)
    part = forms.IntegerField(min_value=0, required=False)
    text = TextField(MAX_ANSWER_CHARACTERS, label=_("Text to release"), strip=False)
    place = forms.CharField(label=_("Citation"), required=False)
    citation = forms.CharField(label=_("Citation"), required=False)

    def clean_place(self) -> Place:
        found = re.fullmatch(r"([\da-f-]{36}):(\d{1,9}):(\d{1,9})", self.cleaned_data["place"])
        return (found[1], int(found[2]), int(found[3])) if found else ("", 0, 0)

    def clean_citation(self) -> SuppliedCitation | None:
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(self.cleaned_data["citation"], type=SuppliedCitation)
        return None


class DocumentInquiryForm(forms.Form):
    systematic = forms.TypedChoiceField(
        label=_("Is the fault systematic?"),
        choices=[("yes", _("Yes: it will happen again")), ("no", _("No: these were isolated mistakes"))],
        coerce=lambda answer: answer == "yes",
        widget=forms.RadioSelect,
    )
    measure = forms.ChoiceField(label=_("Suspension"), required=False, widget=forms.RadioSelect, initial="")
    reason = TextField(
        2000,
        label=_("Your reasons"),
        required=True,
        help_text=_("Apps whose runs a suspension refuses are shown these words."),
    )

    def __init__(self, data: Mapping[str, Any] | None, document_type: str) -> None:
        super().__init__(data)
        choices: list[tuple[str, object]] = [("", _("Suspend nothing")), ("document", _("Suspend this document"))]
        if document_type:
            choices.append(("type", _("Suspend every document of type “%s”") % document_type))
        self.fields["measure"].choices = choices  # type: ignore[attr-defined]


class ConclusionForm(forms.Form):
    conclusion = TextField(label=_("What you found in the sources, retrieval and rules"), required=True)


class ActionForm(forms.Form):
    text = forms.CharField(label=_("Action"), max_length=500)
    owner = forms.ModelChoiceField(User.objects.none(), label=_("Owner"))
    due_on = forms.DateField(label=_("Due on"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))

    def __init__(self, *arguments: Any, project: Project, **options: Any) -> None:
        super().__init__(*arguments, **options)
        members = User.objects.filter(memberships__project=project, is_active=True).order_by("pk")
        self.fields["owner"].queryset = members  # type: ignore[attr-defined]

    def clean_due_on(self) -> Any:
        if "due_on" in self.changed_data and self.cleaned_data["due_on"] < timezone.localdate():
            raise forms.ValidationError(_("That day has passed."))
        return self.cleaned_data["due_on"]


ActionFormSet = forms.formset_factory(ActionForm, extra=1, max_num=MAX_ACTIONS, validate_max=True, can_delete=True)
