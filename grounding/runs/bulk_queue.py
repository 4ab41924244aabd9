"""Runs of a bulk wait their turn in the database, so that a single answer never queues behind them all."""

from django.db.models import Q
from django.utils import timezone

from grounding.models import BULK_UNDER_WAY, Run, RunStatus

# For each project, however many bulks it has sent. Two keep a worker busy while one of them is being settled.
AT_A_TIME = 2
WAITING = Q(status=RunStatus.QUEUED, wake_at=None)


def wake_bulk_runs(project_id: int) -> None:
    """Call inside `changing`, whenever a bulk starts or one of its runs finishes."""
    runs = Run.objects.filter(BULK_UNDER_WAY, project=project_id)
    room = max(AT_A_TIME - runs.exclude(WAITING).count(), 0)
    for run in runs.filter(WAITING).order_by("created_at").only("pk")[:room]:
        run.put_off(timezone.now())
        run.wake_worker()
