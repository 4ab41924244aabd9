"""Review's side of the seam in `grounding.runs.review_seam`."""

from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from django.dispatch import receiver

from grounding.models import Releaser, Run, RunStatus
from grounding.runs.drafts import Draft
from grounding.runs.review_seam import Forecast, ReviewSummary, run_notified
from grounding.verifier.verdict import Verdict
from review.decisions import spot_checks
from review.decisions.signing import cancel_tasks_on
from review.memory import recalling
from review.memory.keys import doubt_keys
from review.memory.withdrawing import forget_claims_of
from review.models import Referral, Task
from review.oversight.suspensions import refuse_if_suspended
from review.signals import run_admitted, run_announced
from review.tasks.referrals import forecast_review, refer


def admit(run: Run) -> None:
    refuse_if_suspended(run)
    run_admitted.send(Run, run=run)


def recall(run: Run, draft: Draft, verdict: Verdict) -> tuple[Verdict, list[str]]:
    keys = doubt_keys(run, draft, verdict)
    verdict, recalled = recalling.recall(run, verdict, keys)
    recalling.note_reliance(run, recalled)
    return verdict, sorted({*keys.values()} - {each.key for each in recalled})


def forecast(run: Run) -> Forecast:
    assert run.verdict is not None
    return forecast_review(run, run.verdict)


def open_review(run: Run, doubts: list[str]) -> None:
    assert run.verdict is not None
    refer(run, run.verdict, doubts)


def announce(run: Run) -> None:
    # What the verifier has just released has never had a task.
    if (run.status, run.released_by) != (RunStatus.RELEASED, Releaser.VERIFIER):
        cancel_tasks_on(run, actor=None)
    if run.status == RunStatus.RELEASED:
        spot_checks.draw(run)
    if run.status == RunStatus.WITHDRAWN:
        forget_claims_of(run)
    run_announced.send(Run, run=run)


@receiver(run_notified)
def draw_on_fields(run: Run, event: str, **_: object) -> None:
    # Provisional text is read by the answer's own reviewer, who does not stop at a proven field.
    if event == "run.partly_released" and run.release and run.release.detail.fields:
        spot_checks.draw(run)


def summaries(runs: Sequence[Run]) -> dict[UUID, ReviewSummary]:
    referrals = Referral.objects.filter(run__in=runs, task__closed_at=None).select_related("task__project")
    return {referral.run_id: _summary(referral.task) for referral in referrals}


def _summary(task: Task) -> ReviewSummary:
    url = settings.HCP_URL + task.get_absolute_url()
    return ReviewSummary(f"L{task.level}", task.due_at, url, task.signatures_required)
