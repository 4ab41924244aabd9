"""Sealing snapshots."""

from collections.abc import Collection
from dataclasses import asdict
from uuid import UUID

from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.changes import changing
from accounts.errors import RefusedError
from accounts.models import Actor, Project
from audit.hashing import canonical_sha256
from audit.log import record
from ingestion.models import Document, DocumentStatus, Manifest, Pin, Snapshot, SnapshotStatus
from ingestion.reading.bilingual import Bilingual

MAX_DOCUMENTS = 10_000
NUMBERING_LOCK = 2
UNREADABLE = Bilingual("《{name}》无法读取：{zh}", "{name} could not be read: {en}")


def load_snapshot(project: Project, snapshot_id: str) -> Snapshot:
    if snapshot_id.strip().lower() == "latest":
        message = _(
            "Name a snapshot by its id. “latest” is refused, because it would mean other text tomorrow."
        )
        raise RefusedError("latest_refused", message, 400)
    snapshot = project.snapshots.filter(pk=snapshot_id).first() if snapshot_id.isprintable() else None
    if snapshot is None:
        raise RefusedError(
            "snapshot_not_found", _("This project has no snapshot %s.") % snapshot_id[:40], 404
        )
    return snapshot


def require_sealed(snapshot: Snapshot) -> None:
    if snapshot.status != SnapshotStatus.SEALED:
        message = _("Snapshot %(id)s is not sealed; its status is “%(status)s”.")
        raise RefusedError("snapshot_not_sealed", message % {"id": snapshot.pk, "status": snapshot.status})


def seal_snapshot(project: Project, document_ids: Collection[UUID], *, actor: Actor) -> Snapshot:
    """Seal these documents now, or as soon as the last of them has been read."""
    with changing(project.pk):
        documents = list(project.documents.filter(pk__in=document_ids).select_related("source"))
        if missing := set(document_ids) - {document.pk for document in documents}:
            raise RefusedError(
                "document_not_found", _("This project has no document %s.") % min(missing), 404
            )
        for document in documents:
            if document.source.revoked_at:
                message = _("%s comes from a source that is no longer on the whitelist.") % document.name
                raise RefusedError("source_revoked", message)
        snapshot = project.snapshots.create(id=_next_id())
        snapshot.documents.set(documents)
        record(project.pk, "snapshot.requested", snapshot, actor=actor, documents=len(documents))
        _advance(snapshot)
    return snapshot


def advance_snapshots(document: Document) -> None:
    """Seal or fail the snapshots that were waiting for this document."""
    for snapshot in document.snapshots.filter(status=SnapshotStatus.BUILDING):
        _advance(snapshot)


def _advance(snapshot: Snapshot) -> None:
    if failed := snapshot.documents.filter(status=DocumentStatus.FAILED).first():
        snapshot.status = SnapshotStatus.FAILED
        snapshot.error = {
            "code": "unreadable",
            **asdict(UNREADABLE.format(name=failed.name, **failed.error or {})),
        }
        snapshot.save()
        record(snapshot.project_id, "snapshot.failed", snapshot, actor=None, document=str(failed.pk))
    elif not snapshot.documents.filter(status=DocumentStatus.READING).exists():
        _seal(snapshot)


def _seal(snapshot: Snapshot) -> None:
    documents = snapshot.documents.order_by("pk").values_list(
        "pk", "reading", "sha256", "reading__sha256", "reading__chunks_sha256"
    )
    Pin.objects.bulk_create(
        Pin(snapshot=snapshot, document_id=pk, reading_id=reading) for pk, reading, *_ in documents
    )
    content = {
        "snapshot": snapshot.pk,
        "documents": [
            {"id": str(pk), "sha256": file, "reading_sha256": reading, "chunks_sha256": chunks}
            for pk, _, file, reading, chunks in documents
        ],
    }
    manifest = Manifest.objects.create(snapshot=snapshot, content=content, sha256=canonical_sha256(content))
    snapshot.status = SnapshotStatus.SEALED
    snapshot.save()
    record(snapshot.project_id, "snapshot.sealed", snapshot, actor=None, manifest_sha256=manifest.sha256)


def _next_id() -> str:
    """Ids are unique across projects, so that one quoted in a dispute can mean only one thing."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s, 0)", [NUMBERING_LOCK])
    today = f"JSV-{timezone.localdate(timezone=timezone.get_default_timezone()):%Y%m%d}-"
    return f"{today}{Snapshot.objects.filter(pk__startswith=today).count() + 1:03}"
