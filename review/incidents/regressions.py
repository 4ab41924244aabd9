"""Regression runs: the proof that an incident's fault is gone."""

from copy import copy
from dataclasses import asdict, replace
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.log import record
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from core.folding import fold
from grounding.models import Run
from grounding.policies import current_policy, load_policy
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import attempt, require_pinned
from grounding.runs.repeats import counterpart, repeat_run
from grounding.runs.verdicts import judge
from grounding.verifier.verdict import Verdict
from ingestion.models import Snapshot
from ingestion.snapshots.sealing import load_snapshot, require_sealed
from review.incidents.closing import reopen_if_unproven, require_open
from review.incidents.lookup import method_for, wrong_verdict
from review.incidents.models import Incident, Method, Regression, Result
from review.incidents.outcomes import replay_outcome, run_outcome
from review.incidents.signals import incident_advanced


def start_regression(incident: Incident, *, actor: Actor, snapshot_id: str = "") -> Regression:
    """Under today's policy, on the incident's own snapshot or on a newer one that holds the fix."""
    run, method = incident.run, method_for(incident)
    with changing(incident.project_id):
        incident.refresh_from_db()
        require_open(incident)
        if method == Method.NEW_ANSWER:
            raise RefusedError("needs_new_answer", _("The app must post a new answer that names this incident."))
        snapshot = load_snapshot(incident.project, snapshot_id or run.snapshot_id)
        require_sealed(snapshot)
        if snapshot.created_at < run.snapshot.created_at:
            raise RefusedError("older_snapshot", _("That snapshot is older than the incident's own."), 400)
        if method == Method.REPEAT:
            return repeat_run(run, actor=actor, snapshot_id=snapshot.pk, incident=str(incident.pk)).regression
        # A snapshot that lacks the documents would hold the answer for that alone.
        require_pinned(snapshot, _counterparts(run, wrong_verdict(incident).cited_documents + run.scope, snapshot))
        regression = incident.regressions.create(method=method, snapshot=snapshot, policy=current_policy(run.project))
        record(incident.project_id, "regression.started", incident, actor=actor, regression=regression.pk)
        regression.wake_worker()
    return regression


def admit(run: Run) -> None:
    """Take a new run that names an incident as a regression run of it, or refuse it."""
    if not run.incident:
        return
    number = run.incident.removeprefix("#")
    incident = run.project.incidents.filter(pk=number).first() if number.isdecimal() else None
    if incident is None:
        raise RefusedError("incident_not_found", _("This project has no incident %s.") % run.incident, 404)
    require_open(incident)
    method = method_for(incident)
    if method == Method.REPLAY or run.kind != incident.run.kind:
        message = _("A new answer cannot settle incident #%d. Start a regression run on the incident itself.")
        raise RefusedError("wrong_regression", message % incident.pk)
    if incident.run.question and fold(run.question).text.strip() != fold(incident.run.question).text.strip():
        message = _("Send the question of incident #%d with the new answer.")
        raise RefusedError("other_question", message % incident.pk, 422)
    made = incident.regressions.create(method=method, run=run, snapshot=run.snapshot, policy=run.policy, wake_at=None)
    facts = {"regression": made.pk, "run": str(run.pk)}
    record(run.project_id, "regression.started", incident, actor=run.user or run.api_key, **facts)


def mark(run: Run) -> None:
    """Called in the transaction that settles a run."""
    if run.incident and (regression := Regression.objects.filter(run=run).first()):
        _conclude(regression, *run_outcome(regression.incident, run))


def replay_escape(regression_id: str) -> None:
    """Verify the escaped answer again. This makes no run, so the answer cannot be released a second time."""
    with jobs.leased(Regression, regression_id) as regression:
        if regression is None:
            return
        run, draft = _on_snapshot(regression.incident, regression.snapshot)
        verdict = attempt(regression, lambda: judge(run, draft, load_policy(regression.policy_id)))
        with changing(run.project_id):
            if regression.finish(None if isinstance(verdict, Verdict) else verdict):
                _conclude(regression, *replay_outcome(regression.incident, run, draft, verdict))


def _on_snapshot(incident: Incident, snapshot: Snapshot) -> tuple[Run, Draft]:
    """An unsaved copy of the incident's run, and its wrong draft, as if both had been sent to this snapshot."""
    run, draft = copy(incident.run), Draft.from_json(wrong_verdict(incident).draft)
    if snapshot.pk == run.snapshot_id:
        return run, draft
    run.snapshot, run.scope = snapshot, _counterparts(run, run.scope, snapshot)
    pinned = set(snapshot.pins.values_list("document", flat=True))
    # Offsets into a replaced document would fail for that alone.
    citations = tuple(each for each in draft.citations if not each.source or UUID(each.source) in pinned)
    return run, replace(draft, citations=citations)


def _counterparts(run: Run, document_ids: list[UUID], snapshot: Snapshot) -> list[UUID]:
    return [counterpart(run, document_id, snapshot) for document_id in document_ids]


def _conclude(regression: Regression, passed: bool, explanation: Bilingual) -> None:
    incident = regression.incident
    incident.refresh_from_db()
    regression.result, regression.explanation = Result.PASSED if passed else Result.FAILED, asdict(explanation)
    regression.save(update_fields=["result", "explanation"])
    record(incident.project_id, f"regression.{regression.result}", incident, actor=None, regression=regression.pk)
    reopen_if_unproven(incident)
    incident_advanced.send(Incident, incident=incident)
