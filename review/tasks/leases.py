"""Who is working on a task. A lease keeps others from deciding it, and ends when its holder leaves or goes idle.

It never changes whose task it is.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Membership, User
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from review.configuration import settings_of
from review.models import Task
from review.tasks.levels import is_up_next, may_decide
from review.tasks.lists import URGENT_FIRST


@contextmanager
def locked(task: Task, actor: User) -> Iterator[tuple[Task, Membership]]:
    """The task and the actor's membership as they are now, in a transaction that has the project to itself."""
    with changing(task.project_id):
        membership = get_object_or_404(Membership, project=task.project_id, user=actor)
        yield Task.objects.get(pk=task.pk), membership


@contextmanager
def deciding(task: Task, revision: int, actor: User) -> Iterator[tuple[Task, Membership]]:
    """As `locked`, for someone who may act on the task and whose page showed it as it is now."""
    with locked(task, actor) as (task, membership):
        if problem := staleness(task, revision, actor):
            raise problem
        if not may_decide(task, membership):
            raise RefusedError("not_your_level", _("This task needs a reviewer in another role."), 403)
        yield task, membership


def staleness(task: Task, revision: int, user: User) -> RefusedError | None:
    """Why a page that showed this revision can no longer be acted on."""
    if not task.is_open:
        return RefusedError("already_decided", _("This task has been decided in the meantime."))
    if task.is_held_by_other(user.pk):
        return RefusedError("leased", _("%s is working on this task now.") % task.holder)
    if task.revision != revision:
        message = _("This task was signed, reassigned or escalated after you opened it. Look at it again first.")
        return RefusedError("stale_page", message)
    return None


def lease(task: Task, *, actor: User, revision: int | None = None) -> bool:
    """Start or go on working on the task, if the actor can give its next signature and nobody else is at it."""
    with locked(task, actor) as (task, membership):
        if not is_up_next(task, membership) or staleness(task, task.revision if revision is None else revision, actor):
            return False
        hold(task, actor)
    return True


def hold(task: Task, actor: User) -> None:
    """Call inside `deciding`."""
    if not task.is_leased:
        record(task.project_id, "task.leased", task, actor=actor)
    Task.objects.filter(pk=task.pk).update(holder=actor, leased_until=_lease_end(task))


def leave(task: Task, *, actor: User) -> None:
    with changing(task.project_id):
        if Task.objects.filter(pk=task.pk, holder=actor, closed_at=None).update(holder=None, leased_until=None):
            record(task.project_id, "task.left", task, actor=actor)


def lease_next(
    tasks: QuerySet[Task], membership: Membership, order: str = URGENT_FIRST, *, after: Task | None = None
) -> Task | None:
    """Take the first of these that the member can sign, their own first. `after` is a task to skip past."""
    me = membership.user
    with changing(membership.project_id):
        tasks = tasks.filter(closed_at=None, roles__overlap=membership.roles).order_by(order, "pk")
        tasks = tasks.exclude(barred__contains=[me.pk]).exclude(declined_by__contains=[me.pk])
        free = tasks.filter(Q(leased_until=None) | Q(leased_until__lte=timezone.now()) | Q(holder=me))
        # Nobody is led into a colleague's inquiry, which is long work, or into a task that was meant for a colleague.
        free = free.filter(Q(run__isnull=False, assigned_by_hand=False) | Q(assignee=None) | Q(assignee=me))
        choices = [free.filter(assignee=me), free]
        if after:
            leave(after, actor=me)
            choices = [free.exclude(pk=after.pk).filter(_behind(after, order)), free.exclude(pk=after.pk)]
        task = next(filter(None, (choice.first() for choice in choices)), None)
        return task if task and lease(task, actor=me) else None


def _behind(task: Task, order: str) -> Q:
    name = order.removeprefix("-")
    value = getattr(task, name)
    return Q((f"{name}__{'gt' if name == order else 'lt'}", value)) | Q((name, value), pk__gt=task.pk)


def _lease_end(task: Task) -> datetime:
    return timezone.now() + timedelta(minutes=settings_of(task.project_id).lease_minutes)
