"""A project's past, written straight into its tables, for reports to add up. Verdicts are copies of a real one."""

from dataclasses import dataclass
from datetime import timedelta

import time_machine
from django.db import transaction

from grounding.models import Run, StoredVerdict
from review.incidents.models import Incident, Mistake
from review.models import Task


@dataclass(frozen=True)
class Case:
    """A run that `rules` held, or with none a released one. It has a task if it has an `outcome`."""

    rules: tuple = ()
    suspected: tuple = ()  # those of the rules that only voiced a suspicion
    confidence: float = 0.9
    outcome: str = ""
    level: int = 2
    minutes: int = 30
    missed: bool = False
    incident: dict | None = None  # columns of its incident
    words: tuple = ("", "")


@transaction.atomic
def add_history(model_run, moment, cases):
    """`model_run` is a held run, whose request and verdict lend their size and shape to all of these."""
    with time_machine.travel(moment, tick=False):
        runs = [_run(model_run, case) for case in cases]
        verdicts = StoredVerdict.objects.bulk_create(
            _verdict(model_run.verdict, *each) for each in zip(runs, cases, strict=True)
        )
        for run, verdict in zip(runs, verdicts, strict=True):
            run.verdict, run.release = verdict, verdict if run.released_by else None
        Run.objects.bulk_create(runs)
    decided = [(run, case) for run, case in zip(runs, cases, strict=True) if case.outcome]
    Task.objects.bulk_create(_task(run, case, moment) for run, case in decided)
    wrong = [(run, case) for run, case in zip(runs, cases, strict=True) if case.incident is not None]
    incidents = Incident.objects.bulk_create(_incident(run, case, moment) for run, case in wrong)
    Mistake.objects.bulk_create(
        Mistake(incident=incident, expected=case.words[0], written=case.words[1])
        for incident, (_run, case) in zip(incidents, wrong, strict=True)
    )


def _run(model, case):
    released_by = "verifier" if not case.rules else "reviewer" if case.outcome in ("confirmed", "corrected") else None
    status = "released" if released_by else "rejected" if case.outcome else "pending_review"
    same = {name: getattr(model, name) for name in ("project_id", "snapshot_id", "policy_id", "question", "draft")}
    return Run(**same, status=status, released_by=released_by, wake_at=None)


def _verdict(model, run, case):
    finding = model.content["findings"][0]
    findings = [finding | {"rule": rule, "by_model": rule in ("confidence", *case.suspected)} for rule in case.rules]
    return StoredVerdict(
        **{name: getattr(model, name) for name in ("policy_id", "draft", "risk", "cited_documents", "sha256")},
        run_id=run.pk,
        content=model.content | {"findings": findings},
        passed=not case.rules,
        confidence=case.confidence,
        rules=sorted(case.rules),
    )


def _task(run, case, moment):
    closed_at = moment + timedelta(minutes=case.minutes)
    return Task(
        project_id=run.project_id,
        run=run,
        kind="held" if case.rules else "spot_check",
        level=case.level,
        title=run.question,
        excerpt=run.draft["answer"],
        search_text=run.question + run.draft["answer"],
        outcome=case.outcome,
        created_at=moment,
        due_at=closed_at,
        missed_at=closed_at if case.missed else None,
        closed_at=closed_at,
    )


def _incident(run, case, moment):
    usual = {"origin": "rejection" if case.rules else "spot_check", "reason_code": "R1", "stage": "generation"}
    return Incident(project_id=run.project_id, run=run, created_at=moment, **usual | case.incident)
