"""Trying a policy on past runs before it is saved."""

import time
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Project, User
from core import jobs
from core.changes import changing
from core.errors import RefusedError
from grounding.models import PolicyVersion, Run
from grounding.policies import current_policy, load_policy, save_policy
from grounding.runs.drafts import GONE, Draft
from grounding.runs.generator_findings import is_remark
from grounding.runs.lifecycle import attempt
from grounding.runs.verdicts import judge
from grounding.trials.models import PolicyTrial
from grounding.verifier import RULES, Policy
from grounding.verifier.verdict import Verdict
from ingestion.models import SnapshotStatus

NEWEST_RUNS = 1000
# A trial shares the models with live runs, so it goes to the back of the queue this often.
TURN_SECONDS = 0.5


@transaction.atomic
def start_trial(
    project: Project, base: PolicyVersion, policy: Policy, note: str, *, author: User | None = None
) -> PolicyTrial:
    _stop(project.policy_trials.filter(author=author))
    past = project.runs.filter(verdict__isnull=False, snapshot__status=SnapshotStatus.SEALED).order_by("-created_at")
    runs = list(past.values_list("pk", flat=True)[:NEWEST_RUNS])
    trial = project.policy_trials.create(base=base, author=author, settings=policy.to_dict(), note=note, runs=runs)
    trial.wake_worker()
    return trial


def adopt_trial(trial: PolicyTrial, *, actor: User) -> PolicyVersion:
    with changing(trial.project_id):
        if current_policy(trial.project) != trial.base:
            raise RefusedError("policy_changed", _("The policy was changed in the meantime. Edit the new version."))
        _stop(trial.project.policy_trials.all())
        return save_policy(trial.project, Policy.from_dict(trial.settings), actor=actor, note=trial.note)


def continue_trial(trial_id: str) -> None:
    with jobs.leased(PolicyTrial, trial_id) as trial:
        if trial is None:
            return
        policy, turn_ends = Policy.from_dict(trial.settings), time.monotonic() + TURN_SECONDS
        base = load_policy(trial.base_id)
        while trial.replayed < len(trial.runs) and time.monotonic() < turn_ends:
            run = Run.objects.select_related("verdict", "snapshot").get(pk=trial.runs[trial.replayed])
            outcome = attempt(trial, partial(_flipped, run, policy, base))
            if isinstance(outcome, tuple):
                trial.finish(outcome)
                return
            if outcome:
                trial.changes[str(run.pk)] = sorted({finding.rule for finding in outcome.findings})
            trial.replayed += 1
        progress = {"replayed": trial.replayed, "changes": trial.changes}
        if trial.replayed == len(trial.runs):
            trial.finish(**progress)
        elif trial.put_off(timezone.now(), attempts=0, **progress):
            trial.wake_worker()


def _flipped(run: Run, policy: Policy, base: Policy) -> Verdict | None:
    """The run's verdict under the new policy, if that is not the one it had and the change is the cause."""
    assert run.verdict is not None
    draft = Draft.from_json(run.draft)
    # What held a run from outside the verifier, such as a generator's doubt, holds it under any policy.
    held_anyway = any(finding.rule not in RULES or is_remark(finding) for finding in run.verdict.detail.findings)
    if held_anyway or draft.answer == GONE or (verdict := judge(run, draft, policy)).passed == run.verdict.passed:
        return None
    # An earlier change of policy, an upgrade or a purge may have flipped it already.
    return verdict if judge(run, draft, base).passed != verdict.passed else None


def _stop(trials: QuerySet[PolicyTrial]) -> None:
    trials.filter(wake_at__isnull=False).update(wake_at=None)
