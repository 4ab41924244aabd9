import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import Project, User
from core.errors import RefusedError
from grounding.models import Run
from ingestion.models import Document
from review.configuration import reason_codes
from review.incidents.lookup import find_article
from review.incidents.models import Stage

LONGEST_NOTE = 4000
OFFERED_DOCUMENTS = 500


class AmountField(forms.DecimalField):
    """Takes an amount as people type it. A comma that does not part thousands is refused, not guessed at."""

    widget = forms.TextInput(attrs={"inputmode": "decimal"})

    def to_python(self, value: Any) -> Any:
        return super().to_python(re.sub(r"(?<=\d)[,，](?=\d{3}(?!\d))", "", value or ""))


class IncidentForm(forms.Form):
    """Reports an escape, or amends an incident."""

    reason_code = forms.ChoiceField(label=_("Reason code"))
    stage = forms.ChoiceField(label=_("Stage that failed"), choices=Stage)
    field = forms.CharField(
        label=_("Field"), max_length=200, required=False, help_text=_("The item that was wrong, such as a loan's term.")
    )
    document = forms.ModelChoiceField(Document.objects.none(), label=_("Document"), required=False)
    article = forms.CharField(
        label=_("Clause"), max_length=200, required=False, help_text=_("Its label in the document, such as 第五条.")
    )
    loss = AmountField(label=_("Loss"), max_digits=16, decimal_places=2, min_value=0, required=False)
    note = forms.CharField(
        label=_("Note"), max_length=LONGEST_NOTE, required=False, widget=forms.Textarea(attrs={"rows": 3})
    )

    def __init__(self, run: Run, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.run = run
        reasons = [
            each for each in reason_codes(run.project_id) if each.active or each.code == initial.get("reason_code")
        ]
        self.fields["reason_code"].choices = [("", "—"), *((each.code, str(each)) for each in reasons)]  # type: ignore[attr-defined]
        self.fields["document"].queryset = _offered_documents(run, initial.get("document"))  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        """Turns the document and the clause into `place`, which is None if they were left as they were."""
        values = self.cleaned_data
        document, article = values.pop("document", None), values.pop("article", "")
        values["place"] = None
        if not {"document", "article"} & set(self.changed_data):
            return values
        if not (document and article):
            raise forms.ValidationError(_("To change the place, give both the document and the clause."))
        try:
            values["place"] = find_article(self.run, document.pk, article)
        except RefusedError as refusal:
            self.add_error("article", refusal.message)
        return values


def _offered_documents(run: Run, chosen: Any) -> QuerySet[Document]:
    documents = run.snapshot.documents.filter(pk__in=run.scope) if run.scope else run.snapshot.documents.all()
    offered = [*documents.order_by("name").values_list("pk", flat=True)[:OFFERED_DOCUMENTS], chosen]
    return Document.objects.filter(pk__in=offered).order_by("name")


class DismissalForm(forms.Form):
    reason = forms.CharField(
        label=_("Why it is a mistake"), max_length=LONGEST_NOTE, widget=forms.Textarea(attrs={"rows": 2})
    )


class OwnersForm(forms.Form):
    def __init__(self, project: Project, data: Any, initial: dict[str, User]) -> None:
        super().__init__(data, initial=initial)
        members = User.objects.filter(memberships__project=project, is_active=True).order_by("username")
        for stage in Stage:
            self.fields[stage.value] = forms.ModelChoiceField(members, label=stage.label, required=False)
