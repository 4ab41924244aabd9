"""Pinning a key to a snapshot, so that its app need not track ids."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import ApiKey, Project, User
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.gateway.models import KeyPin
from ingestion.models import Snapshot, SnapshotStatus
from ingestion.snapshots.sealing import load_snapshot, require_sealed

MOST_LISTED = 100


def pin_key(key: ApiKey, snapshot_id: str | None, *, actor: User) -> None:
    """With no snapshot, take the pin away."""
    with changing(key.project_id):
        if snapshot_id == (previous := pinned_id(key)):
            return
        if snapshot_id is None:
            KeyPin.objects.filter(api_key=key).delete()
        else:
            snapshot = load_snapshot(key.project, snapshot_id)
            require_sealed(snapshot)
            KeyPin.objects.update_or_create(api_key=key, defaults={"snapshot": snapshot})
        record(key.project_id, "key.pinned", key, actor=actor, snapshot=snapshot_id, previous=previous)


def pinned_id(key: ApiKey) -> str | None:
    return KeyPin.objects.filter(api_key=key).values_list("snapshot", flat=True).first()


def snapshot_id_for(key: ApiKey, name: str) -> str:
    """Any other name than a snapshot's means the pin. A mistyped id must fail, and not be answered from other text."""
    name = name.strip()
    if name.upper().startswith("JSV-") or name.lower() == "latest":
        return name
    if (pinned := pinned_id(key)) is None:
        message = _("Name a snapshot by its id, or have an admin pin this key to one on the Gateway page.")
        raise RefusedError("snapshot_not_found", message, 404)
    return pinned


def sealed_snapshots(project: Project) -> QuerySet[Snapshot]:
    return project.snapshots.filter(status=SnapshotStatus.SEALED).order_by("-created_at")[:MOST_LISTED]
