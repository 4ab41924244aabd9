"""Passing a task on: back to the queue, to a colleague, or up a level."""

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Membership, User
from audit.hashing import sha256_of
from audit.log import record
from core.bilingual import Bilingual
from core.errors import RefusedError
from review.configuration import settings_of
from review.models import Level, Signature, Task
from review.notifications import people_with
from review.tasks.deadlines import set_deadline
from review.tasks.dispatch import able_members, dispatch, tell_reviewer
from review.tasks.leases import deciding, locked
from review.tasks.levels import SUPERVISORS, free_seats, may_decide, roles_in, seats

HANDED_BACK = Bilingual("{name} 退回了任务 #{id}，现由你处理。", "{name} handed back task #{id}. It is now yours.")
PASSED_ON = Bilingual("{name} 将任务 #{id} 转给了你。", "{name} passed task #{id} to you.")
ESCALATED = Bilingual(
    "{name} 将任务 #{id} 升级到 L{level}，由你处理。", "{name} escalated task #{id} to you at L{level}."
)


def hand_back(task: Task, revision: int, *, actor: User, note: str = "") -> None:
    with deciding(task, revision, actor) as (task, _membership):
        task.declined_by = sorted({*task.declined_by, actor.pk})
        dispatch(task)
        _save(task, "task.handed_back", actor, note)
        tell_reviewer(task, HANDED_BACK, actor)


def may_reassign(task: Task, membership: Membership) -> bool:
    """Supervisors may take a task out of someone's hands; other reviewers may pass on one that is free or theirs."""
    in_other_hands = task.is_held_by_other(membership.user_id)
    return task.is_open and (membership.has(*SUPERVISORS) or (may_decide(task, membership) and not in_other_hands))


def reassign(task: Task, to: User, *, actor: User, note: str = "") -> None:
    with locked(task, actor) as (task, membership):
        if not may_reassign(task, membership):
            raise RefusedError("cannot_reassign", _("This task is decided, or is not yours to reassign."), 403)
        if not able_members(task).filter(user=to).exists():
            raise RefusedError("cannot_sign", _("%s cannot sign this task.") % to)
        task.assignee, task.assigned_by_hand, task.holder, task.leased_until = to, True, None, None
        task.declined_by = [user for user in task.declined_by if user != to.pk]
        task.revision += 1
        _save(task, "task.reassigned", actor, note)
        tell_reviewer(task, PASSED_ON, actor)


def can_go_up(task: Task) -> bool:
    """An answer goes as far as a partner. L4 is for a month's faults, and not for one answer."""
    return task.is_about_a_run and task.signing_level < Level.L3


def escalate(task: Task, revision: int, *, actor: User, note: str = "") -> None:
    with deciding(task, revision, actor) as (task, _membership):
        if not can_go_up(task):
            raise RefusedError("top_level", _("This task cannot go any higher."))
        raise_level(task, Level(task.signing_level + 1))
        await_signature(task)
        if not people_with(task.project_id, *seats(task.signing_level, 1)[0]):
            raise RefusedError("nobody_above", _("This project has nobody who can sign at L%s.") % task.level)
        _save(task, "task.escalated", actor, note)
        tell_reviewer(task, ESCALATED, actor)


def raise_level(task: Task, level: Level) -> None:
    """The new level gets its own time, but a deadline that has passed stays passed."""
    task.signing_level = max(task.signing_level, level)
    if level > task.level:
        task.level = level
        if not task.is_overdue:
            set_deadline(task, settings_of(task.project_id), timezone.now())


def await_signature(task: Task) -> None:
    """Send the task to someone who can fill a seat that is still free. The caller saves it."""
    signed_as = Signature.objects.filter(pk__in=task.signed).order_by("pk").values_list("role", flat=True)
    task.roles = roles_in(free_seats(task.signing_level, task.signatures_required, signed_as))
    task.declined_by = []
    task.revision += 1
    dispatch(task)


def leave_note(task: Task, author: User, text: str) -> dict[str, str]:
    """Store the note, if there is one, and return what its audit event should say of it."""
    if not text:
        return {}
    task.notes.create(author=author, text=text)
    return {"note_sha256": sha256_of(text)}


def _save(task: Task, action: str, actor: User, note: str) -> None:
    task.save()
    facts = leave_note(task, actor, note)
    record(task.project_id, action, task, actor=actor, level=int(task.level), assignee=task.assignee_id, **facts)
