"""A policy as a form: numbers, switches, and lists with one entry a line."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from core.localization import localized
from grounding.verifier import RULES, Policy
from grounding.verifier.catalogue import ALWAYS_ON
from grounding.verifier.policy import PolicyError

SEPARATOR = re.compile(r"\s*[,，、;；/]\s*")
RELATIONS = {"excludes": "excludes", "排斥": "excludes", "implies": "implies", "蕴含": "implies"}
LOGIC_LINE = re.compile(r"(.+?)\s*(\bexcludes\b|\bimplies\b|排斥|蕴含)\s*(.+)")


def _share(label: StrOrPromise, help_text: StrOrPromise = "") -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, min_value=0, max_value=1)


def _lines(label: StrOrPromise, help_text: StrOrPromise, rows: int = 3) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, widget=forms.Textarea({"rows": rows}))


class PolicyForm(forms.Form):
    min_confidence = _share(_("Hold below this confidence"), _("Higher catches more, and holds more right answers."))
    decay = _share(_("Decay per paragraph"), _("Applied when one claim rests on paragraphs far apart."))
    min_similarity = _share(_("Least similarity for every claim"), _("0 turns this off."))
    source_numerals = forms.BooleanField(label=_("Demand the source's own numeral form"), required=False)
    sign_off_high_risk = forms.BooleanField(label=_("Send everything high-risk for sign-off"), required=False)
    spread_min_fields = forms.IntegerField(label=_("Check confidence spread from this many fields"), min_value=2)
    spread_gap = _share(_("Hold a field this far below the rest"))
    spread_min_deviation = _share(_("Least standard deviation of confidences"))
    lopsided_ratio = forms.FloatField(
        label=_("Lopsided evidence: ratio"),
        help_text=_(
            "Refuse to generate when one party is named this many times as often as the next. 0 turns this off."
        ),
        min_value=0,
    )
    lopsided_mentions = forms.IntegerField(label=_("Lopsided evidence: from this many mentions"), min_value=1)
    rules = forms.MultipleChoiceField(
        label=_("Rules in force"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=lambda: [(rule, localized(title)) for rule, title in RULES.items() if rule not in ALWAYS_ON],
    )
    look_alike_terms = _lines(_("More look-alike terms"), _("One set a line, such as: deposit, advance payment"))
    operative_words = _lines(_("More operative words"), _("One a line. The evidence must have the word too."))
    logic = _lines(_("Logic pairs"), _("One a line: “A excludes B” or “A implies B”."), 7)
    single_values = _lines(_("Fields with one value"), _("One a line. An answer may not give two values for it."), 5)
    custom_rules = _lines(
        _("Custom rules"),
        _("One a line: a name, a colon, and a CEL expression that is true when an answer must be held."),
    )
    keep_weights = forms.BooleanField(label=_("Keep the scoring fitted on this project's decisions"), required=False)
    note = forms.CharField(label=_("What changes, and why"), max_length=200, required=False)

    def __init__(self, start: Policy, data: Any = None, *, note: str = "") -> None:
        self.start = start
        super().__init__(data, initial=_typed(start) | {"note": note})

    def clean_logic(self) -> list[dict[str, str]]:
        pairs = []
        for line in _split(self.cleaned_data["logic"]):
            if not (parts := LOGIC_LINE.fullmatch(line)):
                raise forms.ValidationError(_("This line has neither “excludes” nor “implies”: %s") % line)
            pairs.append({"relation": RELATIONS[parts[2]], "first": parts[1], "second": parts[3]})
        return pairs

    def clean_custom_rules(self) -> list[dict[str, str]]:
        messages = {rule.name: rule.message for rule in self.start.custom_rules}
        rules = []
        for line in _split(self.cleaned_data["custom_rules"]):
            if not (parts := re.fullmatch(r"([^:：\"']+?)\s*[:：]\s*(.+)", line)):
                raise forms.ValidationError(_("This line needs a name and a colon first: %s") % line)
            rules.append({"name": parts[1], "hold_if": parts[2], "message": messages.get(parts[1], "")})
        return rules

    def clean(self) -> dict[str, Any]:
        typed, settings = self.cleaned_data, self.start.to_dict()
        if self.errors:
            return typed
        settings |= {name: typed[name] for name in settings.keys() & typed.keys()}
        settings |= {
            "disabled_rules": [rule for rule in RULES if rule not in ALWAYS_ON and rule not in typed["rules"]],
            "look_alike_terms": [[*filter(None, SEPARATOR.split(line))] for line in _split(typed["look_alike_terms"])],
            "operative_words": [
                word for line in _split(typed["operative_words"]) for word in SEPARATOR.split(line) if word
            ],
            "logic": [{"relation": "single", "first": line} for line in _split(typed["single_values"])]
            + typed["logic"],
        }
        if not typed["keep_weights"]:
            settings.pop("weights", None)
        try:
            self.policy = Policy.from_dict(settings)
        except PolicyError as error:
            for name, problem in error.problems.items():
                self.add_error(name if name in self.fields else None, localized(problem))
        return typed


def _split(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _typed(policy: Policy) -> dict[str, Any]:
    """A policy as an admin would type it."""
    words = {"excludes": _("excludes"), "implies": _("implies")}
    pairs = [pair for pair in policy.logic if pair.relation != "single"]
    return policy.to_dict() | {
        "rules": [rule for rule in RULES if rule not in (*ALWAYS_ON, *policy.disabled_rules)],
        "look_alike_terms": "\n".join(", ".join(terms) for terms in policy.look_alike_terms),
        "operative_words": "\n".join(policy.operative_words),
        "logic": "\n".join(f"{pair.first} {words[pair.relation]} {pair.second}" for pair in pairs),
        "single_values": "\n".join(pair.first for pair in policy.logic if pair.relation == "single"),
        "custom_rules": "\n".join(f"{rule.name}: {rule.hold_if}" for rule in policy.custom_rules),
        "keep_weights": bool(policy.weights),
    }
