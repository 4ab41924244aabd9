from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from core.outbound import validate_url
from review.integrations.jira.content import Fact
from review.integrations.jira.models import Connection, Deployment

MAX_MAPPED_FIELDS = 30


class ConnectionForm(forms.ModelForm[Connection]):
    new_token = forms.CharField(
        label=_("API token or personal access token"),
        required=False,
        max_length=2000,
        validators=[RegexValidator(r"\A[!-~]+\Z")],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=_("Stored encrypted. Leave it empty to keep the one that is saved."),
    )
    field_order = ["enabled", "deployment", "url", "email", "new_token"]

    class Meta:
        model = Connection
        fields = ["enabled", "deployment", "url", "email", "project_key", "issue_type", "corrections", "include_text"]

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        validate_url(url)
        parts = urlsplit(url)
        # People paste the address of whatever page they have open, and a Cloud site has no path of its own.
        path = "" if str(parts.hostname).endswith(".atlassian.net") else parts.path.rstrip("/")
        return f"{parts.scheme}://{parts.netloc}{path}"

    def clean_project_key(self) -> str:
        return str(self.cleaned_data["project_key"]).upper()

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        # A saved token goes only to the address that it was entered for.
        if "url" in values and values["url"] != self.instance.url and values.get("new_token") == "":
            self.add_error("new_token", _("Enter the token for this address."))
        if values.get("deployment") == Deployment.CLOUD and not (values.get("email") or "email" in self.errors):
            self.add_error("email", _("Jira Cloud needs the email of the account that the token belongs to."))
        return values


class MappingForm(forms.Form):
    field = forms.CharField(label=_("Jira field (name or id)"), max_length=255, required=False)
    fact = forms.ChoiceField(label=_("Filled with"), choices=Fact, initial=Fact.FIXED)
    text = forms.CharField(label=_("Fixed value"), max_length=255, required=False)

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("field") and values.get("fact") == Fact.FIXED and values.get("text") == "":
            self.add_error("text", _("Enter the value."))
        return values


MappingFormSet = forms.formset_factory(MappingForm, extra=2, max_num=MAX_MAPPED_FIELDS, validate_max=True)
