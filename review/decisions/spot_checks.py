"""A second look at a random share of released answers, which measures how many wrong ones get out."""

import secrets

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import RefusedError
from grounding.models import Run
from grounding.runs.outcomes import withdraw_everywhere
from review.configuration import settings_of
from review.decisions.corrections import run_of
from review.decisions.findings import place_of
from review.decisions.signing import require_reason, sign_alone
from review.incidents.models import Origin
from review.incidents.recording import record_incident
from review.models import Decision, Outcome, Signature, Task, TaskKind
from review.tasks.leases import deciding
from review.tasks.levels import demands_at
from review.tasks.opening import open_task, task_about


def draw(run: Run) -> None:
    """Give a run that has just been released its chance of a spot check, by someone who did not sign it."""
    if run.release is None or secrets.randbelow(1_000_000) >= settings_of(run.project_id).spot_check_percent * 10_000:
        return
    task = task_about(run, run.release)
    task.kind, task.level, task.finding = TaskKind.SPOT_CHECK, demands_at(task.risk).level, None
    signatures = Signature.objects.filter(Q(task__referrals__run=run) | Q(task__decision__signed_claims__runs=run))
    task.barred = sorted(set(signatures.values_list("signer", flat=True)))
    open_task(task)


def pass_spot_check(task: Task, revision: int, *, actor: User, note: str = "") -> Decision:
    with deciding(task, revision, actor) as (task, membership):
        return sign_alone(task, membership, outcome=Outcome.CONFIRMED, verdict=_released(task).release, note=note)


def fail_spot_check(task: Task, revision: int, reason_code: str, *, actor: User, note: str = "") -> Decision:
    with deciding(task, revision, actor) as (task, membership):
        run = _released(task)
        require_reason(task, reason_code)
        decision = sign_alone(task, membership, outcome=Outcome.REJECTED, reason_code=reason_code, note=note)
        withdraw_everywhere(run, actor=actor, reason="spot_check")
        place = place_of(run.release.detail) if run.release else None
        record_incident(run, Origin.SPOT_CHECK, reason_code, actor=actor, decision=decision, place=place, note=note)
    return decision


def _released(task: Task) -> Run:
    if task.kind != TaskKind.SPOT_CHECK:
        raise RefusedError("wrong_kind", _("That decision does not apply to this task."), 400)
    return run_of(task)
