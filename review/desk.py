"""Review's side of the seam in `grounding.desk`."""

from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from audit.log import record
from grounding.desk import ReviewSummary
from grounding.models import Risk, Run
from review.configuration import settings_of
from review.models import Level, Referral, Task, TaskKind
from review.signals import run_admitted, run_announced


def admit(run: Run) -> None:
    run_admitted.send(Run, run=run)


def open_review(run: Run) -> None:
    assert run.verdict is not None
    risk = run.verdict.risk
    level = Level.L1 if risk == Risk.LOW else Level.L2
    task = Task.objects.create(
        project_id=run.project_id,
        kind=TaskKind.HELD,
        level=level,
        risk=risk,
        run=run,
        signatures_required=2 if risk == Risk.HIGH else 1,
        due_at=timezone.now() + settings_of(run.project_id).allowance(level),
    )
    Referral.objects.create(run=run, task=task)
    record(run.project_id, "task.opened", task, actor=None, level=int(level), run=str(run.pk))


def announce(run: Run) -> None:
    run_announced.send(Run, run=run)


def summaries(runs: Sequence[Run]) -> dict[UUID, ReviewSummary]:
    referrals = Referral.objects.filter(run__in=runs, task__closed_at=None).select_related("task__project")
    return {referral.run_id: _summary(referral.task) for referral in referrals}


def _summary(task: Task) -> ReviewSummary:
    url = settings.HCP_URL + task.get_absolute_url()
    return ReviewSummary(f"L{task.level}", task.due_at, url, task.signatures_required)
