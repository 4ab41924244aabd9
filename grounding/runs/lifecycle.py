"""Accepting a run, and taking it to its first verdict."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict, TypeVar, Unpack
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor, ApiKey, Project, User
from audit.hashing import canonical_sha256
from audit.log import record
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from grounding.models import Bulk, Releaser, Run, RunKind, RunStatus, ShadowKey
from grounding.policies import current_policy, load_policy
from grounding.proving.handover import handed_to_llm
from grounding.runs.bulk_queue import wake_bulk_runs
from grounding.runs.drafts import Draft
from grounding.runs.generator_findings import Remarks
from grounding.runs.outcomes import fail_run, hold_run, release_run, shadow_run
from grounding.runs.review_seam import desk
from grounding.runs.same_answer import with_history
from grounding.runs.verdicts import judge, store_verdict, with_its_remarks, with_standing
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError
from grounding.verifier.verdict import Verdict
from ingestion.documents import standing
from ingestion.documents.file_store import DamagedError
from ingestion.models import Snapshot
from ingestion.snapshots.sealing import load_snapshot, require_sealed

Result = TypeVar("Result")

NO_MODEL = Bilingual("核验模型无法加载：{cause}", "The verifier's models could not load: {cause}")


def runs_of(project: Project) -> QuerySet[Run]:
    return project.runs.select_related("verdict", "release", "policy", "generation__template")


def load_run(project: Project, run_id: UUID | str) -> Run:
    return get_object_or_404(runs_of(project), pk=run_id)


class Asked(TypedDict, total=False):
    """What a request may say besides its snapshot and its draft. Each is a column of the run."""

    question: str
    messages: list[dict[str, str]]
    scope: Sequence[UUID]
    historical: bool
    metadata: dict[str, Any]
    shadow: bool
    incident: str
    repeats: Run | None
    bulk: Bulk


def submit_run(
    project: Project,
    snapshot_id: str,
    draft: Draft,
    *,
    actor: Actor,
    kind: RunKind = RunKind.VERIFICATION,
    **asked: Unpack[Asked],
) -> Run:
    """A run of any kind but a verification has no draft yet, and waits for `deliver_draft`."""
    [run] = submit_runs(project, snapshot_id, [(draft, asked)], actor=actor, kind=kind)
    return run


def submit_runs(
    project: Project,
    snapshot_id: str,
    requests: Sequence[tuple[Draft, Asked]],
    *,
    actor: Actor,
    kind: RunKind = RunKind.VERIFICATION,
) -> list[Run]:
    """If one is refused, none is made. What they share is looked up once, as the project is locked meanwhile."""
    runs = [_new_run(project, draft, asked, actor, kind) for draft, asked in requests]
    cited = [UUID(each.source) for draft, _asked in requests for each in draft.citations if each.source]
    with changing(project.pk):
        snapshot, policy = load_snapshot(project, snapshot_id), current_policy(project)
        require_sealed(snapshot)
        require_pinned(snapshot, [*{document for run in runs for document in run.scope}, *cited])
        is_shadow_key = isinstance(actor, ApiKey) and ShadowKey.objects.filter(api_key=actor).exists()
        for run in runs:
            run.snapshot, run.policy, run.shadow = snapshot, policy, run.shadow or is_shadow_key
            if run.shadow and run.incident:
                raise RefusedError("invalid", _("A run in shadow mode cannot put an incident right."), 400)
        for run in Run.objects.bulk_create(runs):
            desk().admit(run)
            record(project.pk, "run.submitted", run, actor=actor, snapshot=snapshot.pk, sha256=request_sha256(run))
            if run.wake_at:
                run.wake_worker()
    return runs


def _new_run(project: Project, draft: Draft, asked: Asked, actor: Actor, kind: RunKind) -> Run:
    run = Run(project=project, kind=kind, draft=draft.without_reasoning().to_json(), **asked)
    run.scope = sorted(set(run.scope))
    run.api_key = actor if isinstance(actor, ApiKey) else None
    run.user = actor if isinstance(actor, User) else None
    run.wake_at = timezone.now() if kind == RunKind.VERIFICATION and not run.bulk else None
    return run


def request_of(run: Run) -> dict[str, Any]:
    """What was asked. A generated draft is no part of that; its verdict covers it."""
    request = {
        "snapshot": run.snapshot_id,
        "kind": run.kind,
        "question": run.question,
        "scope": list(map(str, run.scope)),
        "historical": run.historical,
        "draft": run.draft if run.kind == RunKind.VERIFICATION else None,
    }
    # Left out when empty, as they are from the hashes of runs that were sealed before there were such things.
    return request | {name: value for name in ("messages", "shadow") if (value := getattr(run, name))}


def request_sha256(run: Run) -> str:
    return canonical_sha256(request_of(run))


def deliver_draft(run: Run, draft: Draft, remarks: Remarks, *, quoted: bool) -> None:
    """Pass a generated draft to the verifier. Call inside `changing`."""
    changes = {"draft": draft.without_reasoning().to_json(), "remarks": msgspec.to_builtins(remarks), "quoted": quoted}
    if Run.objects.filter(Run.UNFINISHED, pk=run.pk, wake_at=None).update(wake_at=timezone.now(), **changes):
        run.wake_worker()


def require_pinned(snapshot: Snapshot, document_ids: Sequence[UUID]) -> None:
    pinned = snapshot.pins.filter(document__in=document_ids).values_list("document", flat=True)
    if missing := set(document_ids) - set(pinned):
        message = _("Snapshot %(snapshot)s has no document %(document)s.")
        raise RefusedError("document_not_found", message % {"snapshot": snapshot.pk, "document": min(missing)}, 404)


def verify_run(run_id: str) -> None:
    with jobs.leased(Run, run_id, status=RunStatus.RUNNING) as run:
        if run is None:
            return
        draft = Draft.from_json(run.draft).without_reasoning()
        verdict = attempt(run, lambda: judge(run, draft, load_policy(run.policy_id)))
        if not isinstance(verdict, Verdict):
            fail_run(run, *verdict)
        elif not handed_to_llm(run, verdict):
            settle_verdict(run, draft, with_its_remarks(run, draft, verdict))


def attempt(job: jobs.Job, work: Callable[[], Result]) -> Result | tuple[str, Bilingual]:
    """The result, or why trying again would not bring one. Any other error leaves the job to the sweep."""
    if job.attempts > jobs.MAX_ATTEMPTS:
        return "gave_up", jobs.GAVE_UP
    try:
        return work()
    except ModelUnavailableError as error:
        return "model_unavailable", NO_MODEL.format(cause=error)
    except DamagedError as error:
        standing.report_damage(error.document)
        return "damaged", standing.DAMAGED.format(name=error.document.name)


def park(run: Run) -> bool:
    """Keep the run from workers, unfinished, until another job settles or fails it. False if it is not ours to keep."""
    return run.put_off(None)


def settle_verdict(run: Run, draft: Draft, verdict: Verdict) -> None:
    """Store the first verdict, and release the run or open its review, all in one transaction."""
    with changing(run.project_id):
        if not run.finish(status=RunStatus.PENDING_REVIEW):
            return
        verdict, doubts = desk().recall(run, draft, verdict)
        verdict = with_history(run, draft, with_standing(run, draft, verdict))
        run.verdict = store_verdict(run, draft, verdict, run.policy_id)
        run.save(update_fields=["verdict"])
        if run.shadow:
            shadow_run(run)
        elif verdict.passed:
            release_run(run, run.verdict, by=_releaser(verdict), actor=None)
        else:
            hold_run(run, doubts)
        if run.bulk_id:
            wake_bulk_runs(run.project_id)


def _releaser(verdict: Verdict) -> Releaser:
    claims = [*verdict.claims, *(claim for field in verdict.fields for claim in field.claims)]
    return Releaser.REVIEWER if any(claim.proved_by == "reviewer" for claim in claims) else Releaser.VERIFIER
