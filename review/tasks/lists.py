"""A project's tasks, as the queue lists and counts them."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import Membership, Project
from review.models import Task

# Counting stops here, so that a page costs the same however long the backlog is.
MOST_COUNTED = 999
URGENT_FIRST = "due_at"


def load_task(project: Project, task_id: int) -> Task:
    related = (
        "assignee",
        "holder",
        "document",
        "proposal",
        "run__verdict",
        "run__release",
        "run__policy",
        "run__snapshot",
    )
    return get_object_or_404(project.tasks.select_related(*related), pk=task_id)


def by_tab(tasks: QuerySet[Task], membership: Membership, order: str = URGENT_FIRST) -> dict[str, QuerySet[Task]]:
    waiting = tasks.filter(closed_at=None).order_by(order, "pk")
    return {
        "mine": waiting.filter(assignee=membership.user_id),
        "open": waiting,
        "overdue": waiting.filter(due_at__lte=timezone.now()),
        "done": tasks.filter(closed_at__isnull=False).order_by("-closed_at", "-pk"),
    }


def counted(tasks: QuerySet[Task]) -> str:
    count = tasks.order_by().values("project")[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count)
