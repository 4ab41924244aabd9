"""How one policy differs from another, in the words of the policy form."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from grounding.pages.policy_form import PolicyForm
from grounding.rule_titles import rule_title
from grounding.verifier import Policy


class Change(NamedTuple):
    label: str
    before: list[str]
    after: list[str]


def changes_between(old: Policy, new: Policy) -> list[Change]:
    """Of a list, only the entries that go and come."""
    changes = []
    for was, now in zip(PolicyForm(old), PolicyForm(new), strict=True):
        before, after = _entries(was.initial), _entries(now.initial)
        gone, come = [each for each in before if each not in after], [each for each in after if each not in before]
        if gone or come:
            changes.append(Change(str(was.label), gone, come))
    if old.weights and new.weights and old.weights != new.weights:
        changes.append(Change(_("Scoring weights"), [_("As fitted now")], [_("As fitted for another version")]))
    return changes


def _entries(typed: Any) -> list[str]:
    if isinstance(typed, bool):
        return [_("Yes") if typed else _("No")]
    if isinstance(typed, list):
        return [rule_title(rule) for rule in typed]
    return [f"{typed:g}"] if isinstance(typed, int | float) else (typed or "").splitlines()
