"""A template as forms: one for its name and title, and one for each field."""

import re
from dataclasses import asdict, astuple
from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from core.bilingual import Bilingual
from grounding.generation.drafting import values
from grounding.generation.drafting.template import FieldSpec
from grounding.generation.labels import KINDS

MOST_FIELDS = 60
MOST_ENTRIES = 30
WORDINGS = ("label", "guidance", "met", "not_met")


def _text(label: Any, longest: int, help_text: Any = "") -> forms.CharField:
    return forms.CharField(label=label, max_length=longest, required=False, help_text=help_text)


def wording_of(data: dict[str, Any], name: str) -> Bilingual:
    """One language is enough. It then serves for both."""
    zh, en = data.get(f"{name}_zh", ""), data.get(f"{name}_en", "")
    return Bilingual(zh or en, en or zh)


def initial_of(spec: FieldSpec) -> dict[str, Any]:
    wordings = {f"{name}_{each}": getattr(spec, name).in_language(each) for name in WORDINGS for each in ("zh", "en")}
    return asdict(spec) | wordings | {"cues": ", ".join(spec.cues)}


class HeadForm(forms.Form):
    name = forms.SlugField(label=_("Short name"), max_length=50, help_text=_("Apps name the template by this."))
    note = _text(_("Note on this version"), 200)
    title_zh = _text(_("Title in Chinese"), 100)
    title_en = _text(_("Title in English"), 100)
    after = forms.IntegerField(min_value=0, widget=forms.HiddenInput)

    def clean(self) -> None:
        if not wording_of(self.cleaned_data, "title").zh:
            self.add_error("title_zh", _("Fill this in, in at least one language."))


class FieldForm(forms.Form):
    name = forms.CharField(
        label=_("Field key"),
        max_length=40,
        validators=[RegexValidator(r"^[a-z][a-z0-9_]*\Z", _("Use small letters, digits and underscores."))],
    )
    kind = forms.ChoiceField(label=_("Kind of field"), choices=KINDS, initial="clause")
    label_zh = _text(_("Label in Chinese"), 60)
    label_en = _text(_("Label in English"), 60)
    guidance_zh = _text(_("Guidance for the model, in Chinese"), 300)
    guidance_en = _text(_("Guidance for the model, in English"), 300)
    cues = _text(_("Cue words"), 500, _("Separated by commas. One of them must stand near a quote, or it is held."))
    most = forms.IntegerField(
        label=_("Most entries"), min_value=1, max_value=MOST_ENTRIES, initial=1, help_text=_("Above 1, it is a list.")
    )
    met_zh = _text(_("If met, in Chinese"), 200, _("A whole sentence, which is verified against the document."))
    met_en = _text(_("If met, in English"), 200)
    not_met_zh = _text(_("If not met, in Chinese"), 200)
    not_met_en = _text(_("If not met, in English"), 200)
    formula = _text(
        _("Formula"), 90, _("Two keys: date + period, date - date, money + or - money, money * rate, or money / money.")
    )
    optional = forms.BooleanField(label=_("If it is not found, no reviewer need confirm that"), required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        for name in ("label", "met", "not_met") if data.get("kind") == "check" else ("label",):
            if not wording_of(data, name).zh:
                self.add_error(f"{name}_zh", _("Fill this in, in at least one language."))
        if data.get("kind") == "check":
            met, not_met = (set(astuple(wording_of(data, name))) for name in ("met", "not_met"))
            if met & not_met - {""}:
                self.add_error("not_met_zh", _("The two verdicts must differ."))

    @property
    def spec(self) -> FieldSpec:
        data, kind = self.cleaned_data, self.cleaned_data["kind"]
        wordings = {name: wording_of(data, name) for name in (WORDINGS if kind == "check" else WORDINGS[:2])}
        return FieldSpec(
            name=data["name"],
            kind=kind,
            cues=tuple(filter(None, map(str.strip, re.split("[,，、;；]", data["cues"])))),
            most=1 if kind in ("composed", "check", "derived") else data["most"],
            optional=data["optional"],
            formula=data["formula"] if kind == "derived" else "",
            **wordings,
        )


class BaseFieldForms(forms.BaseFormSet[FieldForm]):
    @property
    def specs(self) -> tuple[FieldSpec, ...]:
        return tuple(form.spec for form in self.ordered_forms)

    def add_fields(self, form: FieldForm, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields["ORDER"].label = _("Position")
        form.fields["DELETE"].label = _("Remove this field")

    def clean(self) -> None:
        if any(self.errors):
            return
        kept = [form for form in self.forms if form.cleaned_data and not form.cleaned_data["DELETE"]]
        specs = [form.spec for form in kept]
        if all(spec.kind == "derived" for spec in specs):
            raise forms.ValidationError(_("A template needs at least one field that the model fills in."))
        if len({spec.name for spec in specs}) < len(specs):
            raise forms.ValidationError(_("Two fields have the same name."))
        kinds = {spec.name: spec.kind for spec in specs if spec.most == 1}
        for form, spec in zip(kept, specs, strict=True):
            first, operator, second = values.terms_of(spec.formula)
            if spec.kind == "derived" and (kinds.get(first), operator, kinds.get(second)) not in values.OPERATIONS:
                form.add_error("formula", _("This must join the keys of two single fields in one of the ways above."))
        if any(form.errors for form in kept):
            raise forms.ValidationError(_("A formula cannot be computed."))


FieldForms = forms.formset_factory(
    FieldForm, BaseFieldForms, extra=1, can_order=True, can_delete=True, max_num=MOST_FIELDS, validate_max=True
)
