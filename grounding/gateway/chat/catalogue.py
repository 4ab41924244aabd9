"""Snapshots, listed as models."""

from typing import Any

from accounts.models import ApiKey
from grounding.gateway.pins import pinned_id, sealed_snapshots
from ingestion.models import Snapshot
from ingestion.snapshots.sealing import load_snapshot

PINNED_MODEL = "hcp"


def models_for(key: ApiKey) -> list[dict[str, Any]]:
    """The pin comes first, as apps choose the first model by default."""
    models = [model_of(snapshot.pk, snapshot) for snapshot in sealed_snapshots(key.project)]
    pinned = pinned_id(key)
    return [model_of(PINNED_MODEL, load_snapshot(key.project, pinned)), *models] if pinned else models


def model_of(name: str, snapshot: Snapshot) -> dict[str, Any]:
    created = int(snapshot.created_at.timestamp())
    return {"id": name, "object": "model", "created": created, "owned_by": "hcp", "snapshot": snapshot.pk}
