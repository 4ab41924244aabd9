"""Choosing who gets a task."""

from datetime import timedelta

from django.db.models import Count, QuerySet
from django.utils import timezone

from accounts.models import Membership, User
from core.bilingual import Bilingual
from review.models import Level, Task
from review.notifications import notify, people_with
from review.tasks.levels import OWN_ROLE, SUPERVISORS

ONLINE_FOR = timedelta(minutes=5)
ASSIGNED = Bilingual("L{level} 任务 #{id} 已分派给你。", "L{level} task #{id} has been assigned to you.")
NO_OWNER = Bilingual(
    "L{level} 任务 #{id} 无人负责，请改派或添加能签署的成员。",
    "L{level} task #{id} has no reviewer. Reassign it, or add a member who can sign it.",
)


def able_members(task: Task) -> QuerySet[Membership]:
    """Everyone who can give the signature that the task is waiting for."""
    members = Membership.objects.filter(project=task.project_id, roles__overlap=task.roles, user__is_active=True)
    return members.exclude(user__in=task.barred).select_related("user").order_by("pk")


def is_online(member: Membership) -> bool:
    return member.last_seen_at is not None and timezone.now() - member.last_seen_at < ONLINE_FOR


def best_reviewer(task: Task) -> User | None:
    """The level's own role before any other; from L2 up, someone online; and then the lightest load."""

    def fitness(member: Membership) -> tuple[bool, bool]:
        return member.has(OWN_ROLE[Level(task.level)]), task.level > Level.L1 and is_online(member)

    members = list(able_members(task).exclude(user__in=task.declined_by))
    best = max(map(fitness, members), default=None)
    people = [member.user for member in members if fitness(member) == best]
    if len(people) < 2:
        return people[0] if people else None
    others = Task.objects.filter(project=task.project_id, closed_at=None, assignee__in=people).exclude(pk=task.pk)
    loads = dict(others.values_list("assignee").annotate(load=Count("*")))
    return min(people, key=lambda person: loads.get(person.pk, 0))


def dispatch(task: Task) -> None:
    """Free the task and give it to whoever suits it best. The caller saves it."""
    task.assignee, task.assigned_by_hand = best_reviewer(task), False
    task.holder = task.leased_until = None


def tell_reviewer(task: Task, message: Bilingual, actor: User | None = None) -> None:
    """Tell the task's new reviewer or, if it has none, those who can find it one."""
    people = [task.assignee] if task.assignee else people_with(task.project_id, *SUPERVISORS)
    words = (message if task.assignee else NO_OWNER).format(name=actor, id=task.pk, level=int(task.level))
    notify(task.project_id, [person for person in people if person != actor], words, task.get_absolute_url())
