"""Held runs. Each is referred to a task, and runs that ask for the same review share one."""

from accounts.models import User
from audit.hashing import canonical_sha256
from audit.log import record
from grounding.models import Releaser, Run, RunStatus, StoredVerdict
from grounding.runs import outcomes
from grounding.runs.drafts import Draft
from grounding.runs.review_seam import Forecast
from grounding.runs.same_answer import fingerprints
from grounding.runs.verdicts import objection_to, store_verdict
from review.models import Decision, Outcome, Referral, Task, TaskKind
from review.tasks.levels import demands_of
from review.tasks.opening import open_task, task_about


def refer(run: Run, verdict: StoredVerdict, doubts: list[str]) -> None:
    fingerprint = _fingerprint(run, verdict)
    task = Task.objects.filter(project=run.project_id, fingerprint=fingerprint).order_by("-pk").first()
    if task is None or not (task.is_open or _still_stands(task, run)):
        Referral.objects.create(run=run, task=open_task(_task_for(run, verdict, fingerprint, doubts)))
        return
    Referral.objects.create(run=run, task=task)
    record(run.project_id, "task.joined", task, actor=None, run=str(run.pk))
    if not task.is_open:
        settle(run, task.decision, actor=None)


def forecast_review(run: Run, verdict: StoredVerdict) -> Forecast:
    demands = demands_of(verdict.detail)
    return Forecast(f"L{demands.level}", demands.signatures, _fingerprint(run, verdict))


def waiting_runs(task: Task) -> list[Run]:
    return list(Run.objects.filter(referral__task=task, status=RunStatus.PENDING_REVIEW).order_by("created_at"))


def settle(run: Run, decision: Decision, *, actor: User | None) -> None:
    if decision.outcome == Outcome.REJECTED:
        outcomes.reject_run(run, actor=actor)
    elif decision.outcome == Outcome.NO_EVIDENCE:
        outcomes.confirm_no_evidence(run, actor=actor)
    else:
        verdict = decision.verdict
        assert verdict is not None
        if verdict.run_id != run.pk:
            verdict = store_verdict(run, Draft.from_json(verdict.draft), verdict.detail, verdict.policy_id)
        outcomes.release_run(run, verdict, by=Releaser.REVIEWER, actor=actor)


def _fingerprint(run: Run, verdict: StoredVerdict) -> str:
    draft = Draft.from_json(verdict.draft)
    answer = [fingerprints(run.question, draft), [(field.name, field.label) for field in draft.fields], run.earlier]
    scope = [str(document) for document in run.scope]
    # With the rules in it, a hold for a passing cause, such as a quarantine, settles no later run.
    return canonical_sha256([*answer, run.snapshot_id, scope, run.historical, run.policy_id, verdict.rules])


def _still_stands(task: Task, run: Run) -> bool:
    has_decision = task.outcome not in (Outcome.CANCELLED, Outcome.SIGNED_ELSEWHERE)
    if not has_decision or task.referrals.filter(run__status=RunStatus.WITHDRAWN).exists():
        return False
    released = task.decision.verdict
    return released is None or objection_to(run, released.detail) is None


def _task_for(run: Run, verdict: StoredVerdict, fingerprint: str, doubts: list[str]) -> Task:
    task = task_about(run, verdict)
    task.kind = TaskKind.NO_EVIDENCE if Draft.from_json(verdict.draft).is_empty else TaskKind.HELD
    task.level, task.signatures_required, task.risk = demands_of(verdict.detail)
    task.fingerprint, task.doubts = fingerprint, doubts
    return task
