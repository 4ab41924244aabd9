"""Signed checkpoints. The newest is also kept in file storage, where no database user can reach it."""

import json
from contextlib import suppress
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from audit.hashing import canonical_sha256
from audit.merkle import MerkleTree
from audit.models import AuditEvent, Checkpoint
from audit.signing import sign
from core.changes import changing

NEWEST = "newest.json"


def write_checkpoint(project_id: int) -> Checkpoint | None:
    """Cover the events since the last checkpoint. None if there are none."""
    with changing(project_id):
        previous = Checkpoint.objects.filter(project=project_id).order_by("last").last()
        events = AuditEvent.objects.filter(project=project_id, sequence__gt=previous.last if previous else 0)
        links = list(events.order_by("sequence").values_list("sequence", "sha256"))
        if not links:
            return None
        checkpoint = Checkpoint(
            project_id=project_id,
            first=links[0][0],
            last=links[-1][0],
            head_sha256=links[-1][1],
            root=MerkleTree([sha256 for _, sha256 in links]).root,
            created_at=timezone.now(),
            previous_sha256=previous.sha256 if previous else "",
        )
        checkpoint.sha256 = canonical_sha256(checkpoint.statement())
        checkpoint.signature = sign("checkpoint", checkpoint.sha256)
        checkpoint.save(force_insert=True)
        transaction.on_commit(lambda: _keep_copy(checkpoint), robust=True)
    return checkpoint


def stored_copies(project_id: int) -> dict[str, dict[str, Any]]:
    """The checkpoints in file storage, by path: each a `statement`, its `sha256` and its `signature`."""
    copies = {}
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(_folder(project_id))[1]:
            path = f"{_folder(project_id)}/{name}"
            # A copy that is being overwritten at this moment is cut short.
            with default_storage.open(path) as file, suppress(ValueError):
                copies[path] = json.load(file)
    return copies


def is_newest_copy(path: str) -> bool:
    """A backup leaves this file out: it may be newer than the dump, and would then prove a deletion after a restore."""
    return path.endswith(f"/checkpoints/{NEWEST}")


def _keep_copy(checkpoint: Checkpoint) -> None:
    folder = _folder(checkpoint.project_id)
    before = stored_copies(checkpoint.project_id).get(f"{folder}/{NEWEST}")
    if before and not Checkpoint.objects.filter(project=checkpoint.project_id, sha256=before["sha256"]).exists():
        # The database has lost what this copy proves, so it must not be overwritten.
        _save(f"{folder}/lost-{canonical_sha256(before)[:16]}.json", before)
    copy = {"statement": checkpoint.statement(), "sha256": checkpoint.sha256, "signature": checkpoint.signature}
    _save(f"{folder}/{NEWEST}", copy)


def _save(path: str, copy: dict[str, Any]) -> None:
    default_storage.save(path, ContentFile(json.dumps(copy).encode()))


def _folder(project_id: int) -> str:
    return f"{project_id}/checkpoints"
