from typing import Any

from django.db.models import Model
from django.utils import timezone

from accounts.models import Actor
from audit.hashing import canonical_sha256
from audit.models import AuditEvent
from audit.signing import sign
from core.changes import joining_change

SYSTEM = "system"


def reference(row: Model) -> str:
    """How the log names a row, such as `user:7` or `snapshot:JSV-20270101-003`."""
    return f"{row._meta.model_name}:{row.pk}"


def record(project_id: int, action: str, subject: Model, *, actor: Actor, **data: Any) -> AuditEvent:
    """Append to the project's chain, inside the change that it describes. `data` is ids, codes and hashes."""
    with joining_change(project_id):
        chain = AuditEvent.objects.filter(project_id=project_id).order_by("-sequence")
        sequence, previous = chain.values_list("sequence", "sha256").first() or (0, "")
        event = AuditEvent(
            project_id=project_id,
            sequence=sequence + 1,
            created_at=timezone.now(),
            actor=reference(actor) if actor else SYSTEM,
            action=action,
            subject=reference(subject),
            data=data,
            previous_sha256=previous,
        )
        event.sha256 = canonical_sha256(event.statement())
        event.signature = sign("event", event.sha256)
        event.save(force_insert=True)
    return event
