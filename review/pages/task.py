"""A task's page. Opening it leases the task; a refused action shows it again with what was typed."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import WORKERS, ProjectRequest, project_page
from core.errors import RefusedError
from grounding.runs.drafts import Draft
from review.configuration import reason_codes, suggested_reason
from review.decisions import approvals, spot_checks
from review.decisions.corrections import held_verdict
from review.decisions.findings import by_weight
from review.models import Decision, Task, TaskKind
from review.pages import inquiries
from review.pages.editor import digest, draft_form, editor_context
from review.pages.forms import ActForm, valid
from review.pages.history import history_context
from review.pages.queue import Filters, go_on
from review.pages.workbench import workbench_context
from review.tasks import handover
from review.tasks.dispatch import able_members, is_online
from review.tasks.leases import lease, staleness
from review.tasks.levels import REVIEWERS, is_up_next, may_decide
from review.tasks.lists import load_task

Act = dict[str, Any]
# The inputs that hold a reviewer's own words.
WRITTEN = re.compile(r"answer|note|overruling|reason|conclusion|value-\d+|form-\d+-text")


@project_page(write=WORKERS)
def task_page(request: ProjectRequest, task_id: int) -> HttpResponse:
    task = load_task(request.project, task_id)
    if request.method != "POST":
        if is_up_next(task, request.membership) and lease(task, actor=request.user):
            task = load_task(request.project, task_id)
        return _show(request, task)
    try:
        messages.success(request, _perform(request, task))
    except RefusedError as refusal:
        return _show(request, load_task(request.project, task_id), refusal)
    if request.POST["action"] == "reassign" and not request.membership.has(*REVIEWERS):
        return redirect(task)
    return go_on(request, task if request.POST["action"] in ("reassign", "escalate") else None)


@project_page(write=REVIEWERS)
@require_POST
def keep_lease(request: ProjectRequest, task_id: int) -> HttpResponse:
    """The page calls this while its reviewer is active, and learns if it has gone stale."""
    task = load_task(request.project, task_id)
    revision = valid(ActForm(request.POST))["revision"]
    lease(task, actor=request.user, revision=revision)
    problem = staleness(task, revision, request.user)
    return render(request, "review/task.html#staleness", {"task": task, "problem": problem})


def _perform(request: ProjectRequest, task: Task) -> str:
    action = ACTIONS.get(request.POST.get("action", ""))
    if action is None:
        raise RefusedError("wrong_kind", _("That decision does not apply to this task."), 400)
    return action(request, task, valid(ActForm(request.POST)))


def _approve(request: ProjectRequest, task: Task, act: Act) -> str:
    revision, user = act["revision"], request.user
    if task.kind == TaskKind.SPOT_CHECK:
        return _said(task, spot_checks.pass_spot_check(task, revision, actor=user, note=act["note"]))
    if not task.is_about_a_run:
        return _said(task, inquiries.conclude(request, task, act))
    draft = draft_form(task, request.POST).draft()
    if request.POST.get("checked") != digest(draft):
        raise RefusedError("not_checked", _("This text has not been checked yet. Read the result, then sign."))
    words = {name: act[name] for name in ("reason_code", "overruling", "note")}
    return _said(task, approvals.approve(task, revision, draft, actor=user, **words))


def _reject(request: ProjectRequest, task: Task, act: Act) -> str:
    reject = spot_checks.fail_spot_check if task.kind == TaskKind.SPOT_CHECK else approvals.reject
    return _said(task, reject(task, act["revision"], act["reason_code"], actor=request.user, note=act["note"]))


def _hand_back(request: ProjectRequest, task: Task, act: Act) -> str:
    handover.hand_back(task, act["revision"], actor=request.user, note=act["note"])
    return _("Task #%s is back in the queue.") % task.pk


def _reassign(request: ProjectRequest, task: Task, act: Act) -> str:
    to = get_object_or_404(request.project.memberships, user=act["to"]).user
    handover.reassign(task, to, actor=request.user, note=act["note"])
    return _("Task #%(id)s now belongs to %(name)s.") % {"id": task.pk, "name": to}


def _escalate(request: ProjectRequest, task: Task, act: Act) -> str:
    handover.escalate(task, act["revision"], actor=request.user, note=act["note"])
    return _("Task #%s has been escalated.") % task.pk


ACTIONS: dict[str, Callable[[ProjectRequest, Task, Act], str]] = {
    "approve": _approve,
    "reject": _reject,
    "hand_back": _hand_back,
    "reassign": _reassign,
    "escalate": _escalate,
}


def _said(task: Task, decision: Decision | None) -> str:
    if decision:
        return _("Task #%(id)s is decided: %(outcome)s.") % {"id": task.pk, "outcome": decision.get_outcome_display()}
    task.refresh_from_db()
    if task.signed:
        return _("You have signed task #%s. It now waits for a second signer.") % task.pk
    return _("Task #%s has gone to counsel with your text.") % task.pk


def _show(request: ProjectRequest, task: Task, refusal: RefusedError | None = None) -> HttpResponse:
    membership = request.membership
    in_other_hands = task.is_leased and task.assignee_id != request.user.pk
    can_act = may_decide(task, membership) and not in_other_hands
    context: dict[str, Any] = {
        "task": task,
        "refusal": refusal,
        "typed": request.POST,
        "kept": [text for name, text in request.POST.items() if text and WRITTEN.fullmatch(name)],
        "query": Filters(request.GET).query(),
        "can_act": can_act,
        "in_other_hands": in_other_hands,
        "has_signed": bool(task.signed) and request.user.pk in task.barred,
        "nobody_can_sign": task.is_open and not task.assignee and not able_members(task).exists(),
        "can_go_up": can_act and handover.can_go_up(task),
        "is_reviewer": membership.has(*REVIEWERS),
        "decision": None if task.is_open else Decision.objects.select_related("verdict").filter(task=task).first(),
        **history_context(task),
    }
    if handover.may_reassign(task, membership):
        colleagues = able_members(task).exclude(user=task.assignee_id)
        context["colleagues"] = [(member, is_online(member)) for member in colleagues]
    typed = request.POST if request.POST.get("action") == "approve" else None
    if task.is_about_a_run:
        context |= workbench_context(task) | _deciding_context(request, task, can_act, typed)
    else:
        context |= inquiries.inquiry_context(task, typed)
    template = "review/workbench.html" if task.is_about_a_run else "review/inquiry.html"
    return render(request, template, context, status=refusal.status if refusal else 200)


def _deciding_context(request: ProjectRequest, task: Task, can_act: bool, typed: QueryDict | None) -> dict[str, Any]:
    codes, held = reason_codes(task.project_id), held_verdict(task)
    context: dict[str, Any] = {
        "reasons": {code.code: code for code in codes},
        "codes": [code for code in codes if code.active],
        "suggested": suggested_reason(codes, [finding.rule for finding in by_weight(held.detail)]),
    }
    if task.kind == TaskKind.SPOT_CHECK or not can_act:
        return context | {"suggested": ""}
    draft = Draft.from_json((task.proposal or held).draft)
    if typed:
        # Text that the form refuses is still the reviewer's work, so it goes back into the editor as it came.
        draft = replace(draft, answer=typed.get("answer", "").replace("\0", ""))
        with suppress(RefusedError):
            draft = draft_form(task, typed).draft()
    return context | {"editor": editor_context(task, request.membership, draft, request.POST)}
