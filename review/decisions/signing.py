"""Signatures and decisions, for every kind of task. Call these inside `leases.deciding`."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor, Membership, User
from audit.log import record
from core.bilingual import Bilingual
from core.errors import RefusedError
from grounding.models import Run, RunStatus
from review.configuration import reason_codes
from review.models import Decision, Outcome, Referral, Signature, Task
from review.notifications import notify
from review.signals import task_decided
from review.tasks.dispatch import tell_reviewer
from review.tasks.handover import await_signature
from review.tasks.levels import free_seats, is_up_next, role_for

SECOND_SIGNATURE = Bilingual(
    "{name} 已签署任务 #{id}，还须你作第二签署。", "{name} has signed task #{id}. It needs your signature too."
)
VOIDED = Bilingual(
    "{name} 修改了你在任务 #{id} 中签署的内容，你的签署已失效。你的文本和备注留在处理记录中。",
    "{name} changed what you signed in task #{id}, which voids your signature. Your words are kept in its history.",
)
OVERTAKEN = Bilingual(
    "{name} 决定不放行你已签署的任务 #{id}。你的文本和备注留在处理记录中。",
    "{name} decided not to release task #{id}, which you had signed. Your words are kept in its history.",
)


def standing_signatures(task: Task) -> list[Signature]:
    return list(task.signatures.filter(pk__in=task.signed).select_related("signer").order_by("pk"))


def cosign(task: Task, membership: Membership, *, same_text: bool, **content: Any) -> Decision | None:
    """Add one of the signatures that the task needs, and decide it if that was the last."""
    if not same_text:
        void_signatures(task, membership.user)
    earlier = standing_signatures(task)
    if earlier:
        require_next_signer(task, membership)
    free = free_seats(task.signing_level, task.signatures_required, [signature.role for signature in earlier])
    signatures = [*earlier, _add(task, membership, role_for(membership, free), content)]
    if len(free) == 1:
        return _decide(task, signatures)
    task.signed = [signature.pk for signature in signatures]
    task.barred = [signature.signer_id for signature in signatures]
    await_signature(task)
    task.save()
    tell_reviewer(task, SECOND_SIGNATURE, membership.user)
    return None


def void_signatures(task: Task, actor: User) -> None:
    """They stay on record, with their words and notes, and no longer count. The caller saves the task."""
    if task.signed:
        record(task.project_id, "task.signatures_voided", task, actor=actor, signatures=task.signed)
        _tell_signers(task, VOIDED, actor)
        task.signed, task.barred = [], []


def require_next_signer(task: Task, membership: Membership) -> None:
    if membership.user_id in task.barred:
        raise RefusedError("same_signer", _("You have signed this already. The other signer must be someone else."))
    if not is_up_next(task, membership):
        raise RefusedError("not_your_level", _("This task needs a reviewer in another role."), 403)


def sign_alone(task: Task, membership: Membership, **content: Any) -> Decision:
    """Decide in a way that releases nothing, for which one signature is enough."""
    role = role_for(membership, free_seats(task.signing_level, task.signatures_required, []))
    _tell_signers(task, OVERTAKEN, membership.user)
    return _decide(task, [_add(task, membership, role, content)])


def require_reason(task: Task, code: str) -> None:
    if not any(reason.active and reason.code == code for reason in reason_codes(task.project_id)):
        raise RefusedError("reason_required", _("Choose a reason code."), 400)


def cancel_tasks_on(run: Run, *, actor: Actor) -> None:
    """Close the tasks on a run that has ended in some other way, unless another run still waits for them."""
    tasks = Task.objects.filter(pk__in=run.tasks.values("pk").union(Referral.objects.filter(run=run).values("task")))
    for task in tasks.filter(closed_at=None).exclude(referrals__run__status=RunStatus.PENDING_REVIEW):
        close_task(task, Outcome.CANCELLED)
        record(task.project_id, "task.cancelled", task, actor=actor)


def _tell_signers(task: Task, message: Bilingual, actor: User) -> None:
    others = {signature.signer for signature in standing_signatures(task)} - {actor}
    notify(task.project_id, others, message.format(name=actor, id=task.pk), task.get_absolute_url())


def _add(task: Task, membership: Membership, role: str | None, content: dict[str, Any]) -> Signature:
    assert role is not None
    signature = Signature(task=task, signer=membership.user, role=role, **content)
    _seal(signature, "signature.added", membership.user)
    return signature


def _decide(task: Task, signatures: Sequence[Signature]) -> Decision:
    last = signatures[-1]
    decision = Decision(
        task=task,
        level=task.signing_level,
        outcome=last.outcome,
        verdict=last.verdict,
        reason_code=last.reason_code,
        signatures=[signature.sha256 for signature in signatures],
    )
    _seal(decision, "decision.made", last.signer)
    task.assignee, task.signed = last.signer, [signature.pk for signature in signatures]
    close_task(task, last.outcome)
    task_decided.send(Decision, decision=decision)
    return decision


def _seal(row: Signature | Decision, action: str, actor: Actor) -> None:
    row.sha256 = row.computed_sha256()
    row.save()
    facts = {"task": row.task_id, "outcome": str(row.outcome), "reason_code": row.reason_code, "sha256": row.sha256}
    record(row.task.project_id, action, row, actor=actor, **facts)


def close_task(task: Task, outcome: str) -> None:
    now = timezone.now()
    if task.missed_at is None and task.due_at <= now:
        task.missed_at = task.due_at
    task.closed_at, task.outcome, task.holder, task.leased_until = now, outcome, None, None
    task.revision += 1
    task.save()
