"""What reviewers send from a task's page."""

from dataclasses import replace
from typing import Any

import msgspec
from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Project, User
from core.errors import RefusedError
from grounding.models import Run, StoredVerdict
from grounding.runs.drafts import MAX_ANSWER_CHARACTERS, MAX_CITATIONS, Draft
from grounding.verifier import SuppliedCitation
from ingestion.documents.standing import refusing_damage
from review.decisions.passages import passage_at

MAX_NOTE_CHARACTERS = 10_000
MAX_ACTIONS = 50


class TextField(forms.CharField):
    """Browsers send each line break of a text area as CR LF."""

    widget = forms.Textarea(attrs={"rows": 3})

    def __init__(self, max_length: int = MAX_NOTE_CHARACTERS, *, required: bool = False, **options: Any) -> None:
        super().__init__(max_length=max_length, required=required, **options)

    def to_python(self, value: Any) -> str:
        return plain(super().to_python(value) or "")


def plain(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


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
    overruling = TextField(label=_("Why you overrule the finding"))
    to = forms.IntegerField(label=_("Reviewer"), required=False)


class DraftForm(forms.Form):
    """The reviewer's version of a draft. Whatever is left alone stays exactly as it was, and proven fields must be."""

    answer = TextField(MAX_ANSWER_CHARACTERS, label=_("Text to release"))

    def __init__(self, data: QueryDict, run: Run, original: Draft) -> None:
        super().__init__(data)
        assert run.verdict is not None
        self.run, self.original, self.citations = run, original, data.getlist("citation")
        proven = proven_fields(run.verdict)
        for index, field in enumerate(original.fields):
            if field.name not in proven and f"value-{index}" in data:
                self.fields[f"value-{index}"] = TextField(MAX_ANSWER_CHARACTERS, label=field.label or field.name)

    def draft(self) -> Draft:
        values, original = valid(self), self.original
        fields = list(original.fields)
        for index, field in enumerate(fields):
            value = "" if f"missing-{index}" in self.data else values.get(f"value-{index}")
            if f"value-{index}" in values and value != plain(field.value):
                fields[index] = replace(field, value=value or "", quote=None, confidence=None)
        answer = original.answer if values["answer"] == plain(original.answer) else values["answer"]
        citations = tuple(dict.fromkeys(map(self.citation, self.citations[:MAX_CITATIONS])))
        return Draft(
            answer, original.citations if set(citations) == set(original.citations) else citations, tuple(fields)
        )

    def citation(self, token: str) -> SuppliedCitation:
        """One that came with the answer, or a span of one of the run's documents."""
        try:
            given = msgspec.json.decode(token, type=SuppliedCitation)
        except msgspec.DecodeError:
            given = SuppliedCitation()
        if given in self.original.citations:
            return given
        with refusing_damage():
            found = passage_at(self.run, given.source or "", given.start or 0, given.end or 0).citation
        return SuppliedCitation(source=found.source, start=found.start, end=found.end)


def proven_fields(verdict: StoredVerdict) -> set[str]:
    """The fields whose values the app has been given already."""
    values = Draft.from_json(verdict.draft).values
    return {result.name for result in verdict.detail.fields if result.passed and values[result.name]}


def token_of(citation: SuppliedCitation) -> str:
    return msgspec.json.encode(citation).decode()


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

    def __init__(self, data: QueryDict | None, document_type: str) -> None:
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
