"""Concluding the tasks that are about a pattern of faults, and not about one answer."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

import msgspec
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Membership, User
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from review.decisions.signing import cosign, sign_alone, standing_signatures
from review.models import ActionItem, Decision, Outcome, Task, TaskKind
from review.notifications import notify
from review.oversight.suspensions import suspend
from review.tasks.leases import deciding
from review.tasks.levels import SUPERVISORS

Measure = Literal["", "document", "type"]
ACTION_OWNED = Bilingual(
    "任务 #{id} 确定了由你负责的整改事项，期限 {day}。", "Task #{id} gave you an action item, due on {day}."
)


@dataclass(frozen=True)
class Action:
    text: str
    owner: int
    due_on: date


@dataclass(frozen=True)
class Plan:
    """What an L4 inquiry found in sources, retrieval and rules, and what is to be done."""

    conclusion: str
    actions: tuple[Action, ...]


def conclude_on_document(
    task: Task, revision: int, *, systematic: bool, reason: str, measure: Measure = "", actor: User
) -> Decision:
    with deciding(task, revision, actor) as (task, membership):
        _require_kind(task, TaskKind.DOCUMENT)
        if not reason:
            raise RefusedError("reason_required", _("Give your reasons."), 400)
        if measure and not systematic:
            raise RefusedError("not_systematic", _("Only a systematic fault is a ground for suspension."), 400)
        outcome = Outcome.SYSTEMATIC if systematic else Outcome.ISOLATED
        decision = sign_alone(task, membership, outcome=outcome, note=reason)
        if measure:
            suspend(task, reason, whole_type=measure == "type", actor=actor)
    return decision


def signed_plan(task: Task) -> Plan | None:
    signatures = standing_signatures(task)
    return msgspec.convert(signatures[-1].plan, Plan) if signatures else None


def sign_plan(task: Task, revision: int, plan: Plan, *, actor: User) -> Decision | None:
    """An engineer and a lawyer sign the same plan; the second signature sets its actions going."""
    with deciding(task, revision, actor) as (task, membership):
        _require_kind(task, TaskKind.MONTH)
        if not (plan.conclusion and plan.actions):
            raise RefusedError("plan_required", _("Write a conclusion and at least one action item."), 400)
        owners = {action.owner for action in plan.actions}
        if task.project.memberships.filter(user__in=owners).count() < len(owners):
            raise RefusedError("owner_not_member", _("Each action item needs a member as its owner."), 400)
        content = {"outcome": Outcome.PLANNED, "plan": msgspec.json.decode(msgspec.json.encode(plan))}
        decision = cosign(task, membership, same_text=plan == signed_plan(task), **content)
        for action in plan.actions if decision else ():
            item = task.actions.create(text=action.text, owner_id=action.owner, due_on=action.due_on)
            message = ACTION_OWNED.format(id=task.pk, day=action.due_on)
            notify(task.project_id, [item.owner], message, task.get_absolute_url())
    return decision


def may_finish(item: ActionItem, membership: Membership) -> bool:
    return item.done_at is None and (item.owner_id == membership.user_id or membership.has(*SUPERVISORS))


def finish_action(item: ActionItem, *, actor: User) -> None:
    with changing(item.task.project_id):
        item = ActionItem.objects.get(pk=item.pk)
        if not may_finish(item, item.task.project.memberships.get(user=actor)):
            raise RefusedError("not_owner", _("This action item is done already, or is someone else's."), 403)
        item.done_at = timezone.now()
        item.save()
        record(item.task.project_id, "action_item.done", item, actor=actor, task=item.task_id)


def _require_kind(task: Task, kind: TaskKind) -> None:
    if task.kind != kind:
        raise RefusedError("wrong_kind", _("That decision does not apply to this task."), 400)
