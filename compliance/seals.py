"""Each kind of row that the audit chain vouches for: which event holds its hash, and what that hash covers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, QuerySet

from audit.hashing import canonical_sha256
from audit.log import record
from audit.models import AuditEvent
from grounding.generation.models import Generation
from grounding.models import PolicyVersion, Run, RunStatus, StoredVerdict
from grounding.runs.lifecycle import request_of
from grounding.runs.verdicts import covered_by
from review.models import Decision, Signature

ERASED = "record.erased"
# The status that each event leaves a run in.
RUN_EVENTS = {f"run.{status}": status for status in RunStatus.values} | {"run.held": RunStatus.PENDING_REVIEW.value}


@dataclass(frozen=True)
class Seal:
    noun: str
    model: type[Model]
    project: str
    action: str
    covered: Callable[[Any], Any]
    # The key in the event's data that holds the row's id, where the event's subject is another row.
    id_key: str | None = None
    related: tuple[str, ...] = ()

    def rows(self, project_id: int) -> QuerySet[Any]:
        rows = self.model._default_manager.filter(**{self.project: project_id})
        return rows.prefetch_related(*self.related)

    def row_id(self, event: AuditEvent) -> str:
        return str(event.data.get(self.id_key) if self.id_key and event.action != ERASED else subject_id(event))

    def is_sealed_by(self, event: AuditEvent) -> bool:
        tombstone = event.action == ERASED and event.subject.startswith(f"{self.model._meta.model_name}:")
        return tombstone or event.action == self.action

    def events(self, project_id: int) -> QuerySet[AuditEvent]:
        """Those that sealed a row, and the tombstones that sealed what a purge left of it."""
        events = AuditEvent.objects.filter(project=project_id).order_by("sequence")
        tombstones = events.filter(action=ERASED, subject__startswith=f"{self.model._meta.model_name}:")
        return events.filter(action=self.action) | tombstones


def subject_id(event: AuditEvent) -> str:
    return event.subject.partition(":")[2]


def _prompts_of(generation: Generation) -> list[dict[str, Any]]:
    columns = ("system", "user", "schema", "replies")
    return [{column: getattr(exchange, column) for column in columns} for exchange in generation.exchanges.all()]


SEALS = {
    seal.model: seal
    for seal in (
        Seal("run", Run, "project", "run.submitted", request_of),
        Seal("prompt log", Generation, "run__project", "run.generated", _prompts_of, related=("exchanges",)),
        Seal("policy", PolicyVersion, "project", "policy.saved", lambda policy: policy.settings),
        Seal("verdict", StoredVerdict, "run__project", "verdict.stored", covered_by, id_key="verdict"),
        Seal("signature", Signature, "task__project", "signature.added", Signature.covered, related=("verdict",)),
        Seal("decision", Decision, "task__project", "decision.made", Decision.covered, related=("verdict",)),
    )
}


def leave_tombstone(project_id: int, row: Model, document_id: str) -> None:
    """Seal what is left of a row. Its own `sha256` stays, since signatures and decisions refer to it."""
    if seal := SEALS.get(type(row)):
        record(project_id, ERASED, row, actor=None, sha256=canonical_sha256(seal.covered(row)), document=document_id)
