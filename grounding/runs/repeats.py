"""Making a run's request again. The earlier run stays as it ended."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.models import Actor
from core.changes import changing
from core.errors import RefusedError
from grounding.generation.library import load_template
from grounding.generation.models import BatchItem, TemplateVersion
from grounding.generation.submissions import submit_generation
from grounding.models import Run, RunKind, RunStatus
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import submit_run
from ingestion.documents.standing import later_versions
from ingestion.models import Snapshot
from ingestion.snapshots.sealing import load_snapshot


def repeat_run(run: Run, *, actor: Actor, snapshot_id: str | None = None, incident: str = "") -> Run:
    """The same request under today's policy and template, on another snapshot if one is named."""
    snapshot = load_snapshot(run.project, snapshot_id or run.snapshot_id)
    template = _template_of(run)
    return _again(run, snapshot, template and load_template(run.project, template.name), actor, incident)


def retry_run(run: Run, *, actor: Actor) -> Run:
    """A second retry of one run gives the first retry again."""
    with changing(run.project_id):
        if not Run.objects.filter(pk=run.pk, status=RunStatus.FAILED).exists():
            raise RefusedError("not_failed", _("Only a failed run can be retried."))
        if earlier := run.repetitions.filter(snapshot=run.snapshot_id).order_by("created_at").first():
            return earlier
        retry = _again(run, run.snapshot, _template_of(run), actor, run.incident)
        BatchItem.objects.filter(run=run).update(run=retry, waiting=False, refusal="")
    return retry


def _template_of(run: Run) -> TemplateVersion | None:
    return run.generation.template if run.kind == RunKind.EXTRACTION else None


def _again(run: Run, snapshot: Snapshot, template: TemplateVersion | None, actor: Actor, incident: str) -> Run:
    same: dict[str, Any] = {
        "actor": actor,
        "question": run.question,
        "messages": run.messages,
        "metadata": run.metadata,
        "shadow": run.shadow,
        "scope": [counterpart(run, document, snapshot) for document in run.scope],
        "historical": run.historical,
        "incident": incident,
        "repeats": run,
    }
    if run.kind != RunKind.VERIFICATION:
        return submit_generation(run.project, snapshot.pk, template=template, is_chat=run.generation.is_chat, **same)
    draft = Draft.from_json(run.draft)
    citations = [
        replace(each, source=each.source and str(counterpart(run, UUID(each.source), snapshot)))
        for each in draft.citations
    ]
    return submit_run(run.project, snapshot.pk, replace(draft, citations=tuple(citations)), **same)


def counterpart(run: Run, document_id: UUID, snapshot: Snapshot) -> UUID:
    """The document itself, or the one that took its place in the snapshot."""
    document = run.project.documents.get(pk=document_id)
    for version in (document, *later_versions(document)):
        if snapshot.pins.filter(document=version).exists():
            return version.pk
    namesakes = list(snapshot.pins.filter(document__name=document.name).values_list("document", flat=True))
    return namesakes[0] if len(namesakes) == 1 else document_id
