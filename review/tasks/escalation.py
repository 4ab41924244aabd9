"""What time does to open tasks: leases lapse, warnings go out, and missed deadlines escalate. It releases nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import Membership, Project, User
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from review.configuration import settings_of
from review.models import Level, Task
from review.notifications import notify, people_with
from review.tasks.deadlines import after
from review.tasks.dispatch import ASSIGNED, able_members, dispatch, tell_reviewer
from review.tasks.levels import SUPERVISORS

# Tasks in one transaction, which is how long a reviewer may have to wait for the project.
BATCH = 20
MOST_IN_A_SWEEP = 2000

DUE_SOON = (
    Bilingual("任务 #{id} 即将到期。", "Task #{id} is due soon."),
    Bilingual("{count} 项任务即将到期。", "{count} tasks are due soon."),
)
OVERDUE = (
    Bilingual("任务 #{id} 已逾期，现为 L{level}。", "Task #{id} is overdue, and is now at L{level}."),
    Bilingual("{count} 项任务已逾期。", "{count} tasks are overdue."),
)

# Changes one task, and says whom to tell.
Step = Callable[[Task], Iterable[User]]


def keep_time() -> None:
    now = timezone.now()
    able = Membership.objects.filter(
        project=OuterRef("project"), roles__overlap=OuterRef("roles"), user__is_active=True
    )
    _each(Q(leased_until__lte=now), _lapse)
    _each(Q(~Exists(able.filter(user=OuterRef("assignee"))), assignee__isnull=False), _redispatch)
    _each(Q(Exists(able), assignee=None, declined_by=[]), _redispatch)
    _each(Q(escalate_at__lte=now), _miss, OVERDUE)
    _each(Q(warn_at__lte=now), _warn, DUE_SOON)


def _each(condition: Q, step: Step, wording: tuple[Bilingual, Bilingual] | None = None) -> None:
    """People hear once a sweep, however many of their tasks it touched."""
    matching = Task.objects.filter(condition, closed_at=None)
    by_project = defaultdict(list)
    for project_id, task_id in matching.order_by("due_at").values_list("project", "pk")[:MOST_IN_A_SWEEP]:
        by_project[project_id].append(task_id)
    for project_id, ids in by_project.items():
        told: dict[User, list[Task]] = defaultdict(list)
        for first in range(0, len(ids), BATCH):
            with changing(project_id):
                for task in matching.filter(pk__in=ids[first : first + BATCH]):
                    for person in set(step(task)):
                        told[person].append(task)
                    task.save()
                if wording and first + BATCH >= len(ids):
                    _tell(Project.objects.get(pk=project_id), told, wording)


def _tell(project: Project, told: dict[User, list[Task]], wording: tuple[Bilingual, Bilingual]) -> None:
    one, many = wording
    for person, (task, *others) in told.items():
        if others:
            queue = reverse("queue", args=[project.slug])
            notify(project.pk, [person], many.format(count=len(others) + 1), f"{queue}?tab=open")
        else:
            notify(project.pk, [person], one.format(id=task.pk, level=task.level), task.get_absolute_url())


def _lapse(task: Task) -> Iterable[User]:
    holder, task.holder, task.leased_until = task.holder_id, None, None
    record(task.project_id, "task.lease_lapsed", task, actor=None, holder=holder, assignee=task.assignee_id)
    return ()


def _redispatch(task: Task) -> Iterable[User]:
    """For a task that nobody could take before, or whose reviewer has since lost the role."""
    before = task.assignee_id
    dispatch(task)
    if task.assignee_id != before:
        record(task.project_id, "task.reassigned", task, actor=None, assignee=task.assignee_id)
        if task.level >= Level.L3:
            tell_reviewer(task, ASSIGNED)
    return ()


def _warn(task: Task) -> Iterable[User]:
    task.warn_at = None
    record(task.project_id, "task.warned", task, actor=None)
    return [task.assignee] if task.assignee else [member.user for member in able_members(task)]


def _miss(task: Task) -> Iterable[User]:
    """An answer goes up a level each time that its level's allowance runs out. Whoever is at it keeps it,
    and so does someone to whom it was given by hand.
    """
    late = task.assignee
    task.missed_at, task.warn_at, task.escalate_at = task.missed_at or task.due_at, None, None
    if task.is_about_a_run and task.level < Level.L3:
        task.level += 1
        settings = settings_of(task.project_id)
        task.escalate_at = after(settings, timezone.now(), settings.allowance(task.level))
        if not (task.is_leased or task.assigned_by_hand):
            dispatch(task)
    record(task.project_id, "task.overdue", task, actor=None, level=int(task.level), assignee=task.assignee_id)
    supervisors = people_with(task.project_id, *SUPERVISORS) if task.level >= Level.L3 or not task.assignee else []
    return [*filter(None, [late, task.assignee]), *supervisors]
