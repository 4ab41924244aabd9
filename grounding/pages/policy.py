from dataclasses import replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.access import ProjectRequest, project_page
from accounts.models import Role
from grounding.models import PolicyVersion, Run, RunStatus, Withdrawal
from grounding.pages.policy_changes import changes_between
from grounding.pages.policy_form import PolicyForm
from grounding.policies import current_policy, load_policy
from grounding.rule_titles import rule_title
from grounding.trials.models import PolicyTrial
from grounding.trials.replay import adopt_trial, start_trial
from grounding.verifier import PRESETS, Policy

READERS = (Role.ADMIN, Role.ENGINEER, Role.AUDITOR)
# What a project has added only makes it stricter, so the strict preset keeps it.
OWN_SETTINGS = ("custom_rules", "look_alike_terms", "operative_words", "logic")
# An answer that was withdrawn because its documents lapsed may have been right.
FOUND_WRONG = (Withdrawal.ESCAPE, Withdrawal.SPOT_CHECK, Withdrawal.SIGNATURE)


@project_page(READERS)
def policy_page(request: ProjectRequest) -> HttpResponse:
    current, draft = current_policy(request.project), _draft(request)
    start = Policy.from_dict(draft.settings) if draft else _starting_point(request, current)
    form = PolicyForm(start, request.POST or None, note=draft.note if draft else "")
    if form.is_valid():
        # The version that the admin was looking at, so that two admins do not undo each other's changes.
        base = get_object_or_404(request.project.policies, number=_number(request.POST.get("base")))
        trial = start_trial(request.project, base, form.policy, form.cleaned_data["note"], author=request.user)
        return redirect("policy-trial", request.project.slug, trial.pk)
    versions = request.project.policies.select_related("author").defer("settings").order_by("-number")[:50]
    context = {"form": form, "current": current, "versions": versions}
    return render(request, "grounding/policy.html", context | _compared(draft.base if draft else current, start))


def _draft(request: ProjectRequest) -> PolicyTrial | None:
    """The trial that the admin goes on editing."""
    try:
        return get_object_or_404(request.project.policy_trials, pk=UUID(request.GET.get("from", "")))
    except ValueError:
        return None


def _starting_point(request: ProjectRequest, current: PolicyVersion) -> Policy:
    """What fills the form: a preset, an earlier version, or today's policy."""
    start = request.GET.get("from", "")
    if start == "strict":
        return replace(PRESETS[start], **{name: getattr(load_policy(current.pk), name) for name in OWN_SETTINGS})
    if start in PRESETS:
        return PRESETS[start]
    return load_policy((request.project.policies.filter(number=_number(start)).first() or current).pk)


def _compared(base: PolicyVersion, policy: Policy) -> dict[str, Any]:
    return {"base": base, "differences": changes_between(load_policy(base.pk), policy)}


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0


@project_page(READERS)
def trial_page(request: ProjectRequest, trial_id: UUID) -> HttpResponse:
    trial = get_object_or_404(request.project.policy_trials, pk=trial_id)
    if request.method == "POST":
        version = adopt_trial(trial, actor=request.user)
        messages.success(request, _("Policy version %d is in force for new runs.") % version.number)
        return redirect("policy", request.project.slug)
    runs = (
        request.project.runs.filter(pk__in=trial.changes).select_related("verdict", "release").order_by("-created_at")
    )
    changes = [
        {"run": run, "was_wrong": _was_wrong(run), "rules": [rule_title(rule) for rule in trial.changes[str(run.pk)]]}
        for run in runs
    ]
    held = sum(bool(change["rules"]) for change in changes)
    context = {"trial": trial, "changes": changes, "held": held, "released": len(changes) - held}
    context |= _compared(trial.base, Policy.from_dict(trial.settings))
    return render(request, "grounding/policy_trial.html", context)


def _was_wrong(run: Run) -> bool:
    corrected = run.released_by and run.release is not None and run.release.draft != run.draft
    return corrected or run.status == RunStatus.REJECTED or run.withdrawal in FOUND_WRONG
