"""When the ground moves: released answers are checked again unasked, and withdrawn or marked as outdated."""

import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from functools import partial

from django.utils import timezone

from accounts.models import Project
from compliance.impact import lapse_of, plain_draft
from compliance.models import Reassessment
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from grounding.models import Run, Withdrawal
from grounding.policies import load_policy
from grounding.runs.lifecycle import attempt
from grounding.runs.outcomes import mark_outdated, withdraw_run
from grounding.runs.verdicts import judge
from ingestion.alerts import alert_admins
from ingestion.documents.standing import Currency, Lapse
from ingestion.models import Document

# The job then goes to the back of the queue, so that new answers wait no longer than this.
TURN_SECONDS = 2
WITHOUT_MODELS = timedelta(minutes=1)
# After these, an answer may never have been right. After the others, it was right when it was given.
WITHDRAWALS = {"misread": Withdrawal.MISREAD, "fallen": Withdrawal.SOURCE_LOST}
WITHDRAWN = Bilingual(
    "有已放行的回答因依据失效且未通过重新核验，已被撤回。",
    "Some released answers lost their grounds, failed a new check, and have been withdrawn.",
)


def start_reassessment(project: Project, documents: Iterable[Document]) -> None:
    """Called in the change that gives or takes the documents' standing."""
    ids = [document.pk for document in documents]
    if project.runs.filter(Run.OUT, release__cited_documents__overlap=ids).exists():
        Reassessment.objects.create(project=project, documents=ids).wake_worker()


def continue_reassessment(reassessment_id: str) -> None:
    with jobs.leased(Reassessment, reassessment_id) as job:
        if job is None:
            return
        runs = job.project.runs.filter(Run.OUT, release__cited_documents__overlap=job.documents).order_by("pk")
        runs = runs.filter(pk__gt=job.reached) if job.reached else runs
        turn_ends = time.monotonic() + TURN_SECONDS
        for run_id in list(runs.values_list("pk", flat=True)):
            if not _reassess(job, Run.objects.select_related("release").get(pk=run_id)):
                job.put_off(timezone.now() + WITHOUT_MODELS, attempts=0)
                return
            # Attempts count for each answer, so one that keeps killing the worker takes no other with it.
            job.reached, job.attempts = run_id, 1
            job.save(update_fields=["reached", "attempts"])
            if time.monotonic() > turn_ends:
                if job.put_off(timezone.now(), attempts=0):
                    job.wake_worker()
                return
        _finish(job)


def _reassess(job: Reassessment, run: Run) -> bool:
    """False if the models are not there to say. The answer is then outdated until they are."""
    lapse, checked = _lapse(run), run.release_id
    outcome = attempt(job, partial(_is_still_proven, run)) if lapse and lapse.kind in WITHDRAWALS else True
    must_wait = isinstance(outcome, tuple) and outcome[0] == "model_unavailable"
    with changing(run.project_id):
        run.refresh_from_db()
        # A change in the meantime has started a reassessment of its own.
        if not run.is_out or run.release_id != checked or _lapse(run) != lapse:
            return True
        if lapse and outcome is not True and not must_wait:
            withdraw_run(run, actor=None, reason=WITHDRAWALS[lapse.kind])
        else:
            mark_outdated(run, (lapse.kind, lapse.reason) if lapse else None)
    return not must_wait


def _lapse(run: Run) -> Lapse | None:
    return lapse_of(run, Currency(historical=run.historical))


def _is_still_proven(run: Run) -> bool:
    """Verify the released text against what is left of its scope, with misreadings fixed."""
    assert run.release is not None
    draft = plain_draft(run.release)
    if run.is_partly_released:
        # Its provisional text is no longer served, and its reviewer cannot sign it as it stands.
        draft = replace(draft, answer="")
    if draft.is_empty:
        return True
    verdict = judge(run, draft, load_policy(run.release.policy_id), as_now=True)
    return all(finding.rule == "sign_off" for finding in verdict.findings)


def _finish(job: Reassessment) -> None:
    with changing(job.project_id):
        withdrawn = job.project.runs.filter(withdrawal__in=[*WITHDRAWALS.values()], settled_at__gte=job.created_at)
        if job.finish() and withdrawn.filter(release__cited_documents__overlap=job.documents).exists():
            alert_admins(job.project, WITHDRAWN, "impact")
