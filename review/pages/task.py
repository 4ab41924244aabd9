"""A task's page. What a reviewer types on it is kept, whatever becomes of the action that it was sent with."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.access import WORKERS, ProjectRequest, project_page
from core.errors import RefusedError
from grounding.runs.drafts import Draft
from review.configuration import reason_codes, suggested_reason
from review.decisions import approvals, spot_checks
from review.decisions.corrections import held_verdict
from review.decisions.findings import by_weight
from review.decisions.working_copies import current_work, forget_unsent, keep_unsent, working_copy
from review.models import Decision, Signature, Task, TaskKind
from review.notifications import mark_read
from review.pages import inquiries
from review.pages.editor import keep_typed
from review.pages.forms import ActForm, valid
from review.pages.history import history_context
from review.pages.queue import Filters, go_on
from review.pages.workbench import workbench_context
from review.tasks import handover
from review.tasks.dispatch import able_members, is_online
from review.tasks.leases import lease, staleness
from review.tasks.levels import REVIEWERS, may_decide
from review.tasks.lists import load_task

Act = dict[str, Any]


@project_page(write=WORKERS)
def task_page(request: ProjectRequest, task_id: int) -> HttpResponse:
    task = load_task(request.project, task_id)
    if request.method != "POST":
        mark_read(task.project_id, request.user, request.path)
        # Looking at a colleague's task takes nothing from them.
        if task.is_open and task.assignee_id == request.user.pk and lease(task, actor=request.user):
            task = load_task(request.project, task_id)
        return _show(request, task)
    keep_typed(request, task)
    try:
        messages.success(request, _perform(request, task))
    except RefusedError as refusal:
        return _show(request, load_task(request.project, task_id), refusal)
    _forget_sent(request, task)
    if request.POST["action"] == "reassign" and not request.membership.has(*REVIEWERS):
        return redirect(task)
    return go_on(request, task if request.POST["action"] in ("reassign", "escalate") else None)


def _forget_sent(request: ProjectRequest, task: Task) -> None:
    """Every action takes the note with it. Only signing takes the rest."""
    if request.POST["action"] == "approve" and Signature.objects.filter(task=task, signer=request.user).exists():
        forget_unsent(task, actor=request.user)
    elif request.POST.get("note"):
        keep_unsent(task, {"note": ""}, actor=request.user)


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
    work = current_work(task, working_copy(task))
    if request.POST.get("checked") != work.digest:
        unread = RefusedError("not_checked", _("This text has not been checked yet. Read the result, then sign."))
        raise staleness(task, revision, user) or unread
    draft = work.draft(Draft.from_json(held_verdict(task).draft))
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
    in_other_hands = task.is_held_by_other(request.user.pk)
    can_act = may_decide(task, membership) and not in_other_hands
    context: dict[str, Any] = {
        "task": task,
        "refusal": refusal,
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
    forms = list(task.unsent_forms.select_related("author").order_by("-updated_at"))
    typed: dict[str, Any] = next((form.values for form in forms if form.author_id == request.user.pk), {})
    context |= {"typed": typed, "unsent_forms": forms}
    if task.is_about_a_run:
        context |= workbench_context(task, membership, can_act=can_act) | _reasons(task, context["signatures"])
    else:
        own_first = sorted(forms, key=lambda form: form.author_id != request.user.pk)
        context |= inquiries.inquiry_context(task, own_first, was_refused=refusal is not None)
    template = "review/workbench.html" if task.is_about_a_run else "review/inquiry.html"
    return render(request, template, context, status=refusal.status if refusal else 200)


def _reasons(task: Task, signatures: list[Signature]) -> dict[str, Any]:
    codes, findings = reason_codes(task.project_id), by_weight(held_verdict(task).detail)
    suggested = signatures[-1].reason_code if signatures else ""
    return {
        "reasons": {code.code: code for code in codes},
        "codes": [code for code in codes if code.active],
        "suggested": task.kind != TaskKind.SPOT_CHECK
        and (suggested or suggested_reason(codes, (f.rule for f in findings))),
    }
