"""Running one template over many documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Case, Count, F, Q, QuerySet, Value, When
from django.shortcuts import get_object_or_404

from accounts.models import Actor, ApiKey, Project, User
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.generation.models import Batch, BatchItem, TemplateVersion
from grounding.generation.submissions import require_llm, submit_generation
from grounding.models import RunStatus
from grounding.runs.lifecycle import require_pinned
from ingestion.models import DocumentStatus
from ingestion.snapshots.sealing import load_snapshot, require_sealed

# Only a few runs are started at a time, so that a question never queues behind a whole batch.
AT_A_TIME = 2
REFUSED = "refused"
_PURGED = Q(document__status=DocumentStatus.PURGED)


@dataclass(frozen=True)
class Progress:
    statuses: Counter[str]

    @property
    def total(self) -> int:
        return self.statuses.total()

    @property
    def done(self) -> int:
        return self.total - self.statuses[RunStatus.QUEUED] - self.statuses[RunStatus.RUNNING]

    @property
    def is_finished(self) -> bool:
        return self.done == self.total

    @property
    def can_retry(self) -> bool:
        return bool(self.statuses[RunStatus.FAILED] or self.statuses[REFUSED])


def load_batch(project: Project, batch_id: UUID | str) -> Batch:
    return get_object_or_404(project.batches.select_related("template"), pk=batch_id)


def start_batch(
    project: Project,
    snapshot_id: str,
    template: TemplateVersion,
    *,
    actor: Actor,
    documents: Sequence[UUID] = (),
    historical: bool = False,
) -> Batch:
    with changing(project.pk):
        snapshot = load_snapshot(project, snapshot_id)
        require_sealed(snapshot)
        require_pinned(snapshot, documents)
        require_llm()
        batch = project.batches.create(
            snapshot=snapshot,
            template=template,
            historical=historical,
            api_key=actor if isinstance(actor, ApiKey) else None,
            user=actor if isinstance(actor, User) else None,
        )
        pins = snapshot.pins.filter(document__in=documents) if documents else snapshot.pins.exclude(_PURGED)
        chosen = pins.order_by("document__name", "pk").values_list("document", flat=True)
        items = BatchItem.objects.bulk_create(BatchItem(batch=batch, document_id=each) for each in chosen)
        facts = {"snapshot": snapshot.pk, "template": template.pk, "documents": len(items)}
        record(project.pk, "batch.started", batch, actor=actor, **facts)
        feed_batch(batch)
    return batch


def retry_batch(batch: Batch, *, actor: Actor) -> None:
    """Start again each document whose run failed or was refused."""
    with changing(batch.project_id):
        require_llm()
        unsuccessful = batch.items.filter(Q(run__status=RunStatus.FAILED) | ~Q(refusal=""), waiting=False)
        if count := unsuccessful.update(waiting=True, refusal=""):
            record(batch.project_id, "batch.retried", batch, actor=actor, documents=count)
            feed_batch(batch)


def feed_batch(batch: Batch) -> None:
    """Call inside `changing`, whenever one of the batch's drafts is done."""
    room = AT_A_TIME - batch.items.filter(run__generation__wake_at__isnull=False).count()
    while room > 0 and (item := batch.items.filter(waiting=True).first()):
        try:
            item.run = submit_generation(
                batch.project,
                batch.snapshot_id,
                actor=batch.api_key or batch.user,
                template=batch.template,
                scope=[item.document_id],
                historical=batch.historical,
                repeats=item.run,
            )
            room -= 1
        except RefusedError as refusal:
            item.refusal = refusal.message
        item.waiting = False
        item.save()


def items_of(batch: Batch) -> QuerySet[Any]:
    """Each with a `status`: its run's, or queued or refused while it has none."""
    status = Case(
        When(waiting=True, then=Value(RunStatus.QUEUED.value)),
        When(~Q(refusal=""), then=Value(REFUSED)),
        default=F("run__status"),
    )
    return batch.items.annotate(status=status)


def progress_of(batch: Batch) -> Progress:
    return Progress(Counter(dict(items_of(batch).order_by().values_list("status").annotate(Count("pk")))))
