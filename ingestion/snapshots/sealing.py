"""Sealing snapshots."""

from collections.abc import Collection
from dataclasses import asdict
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor, Project
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from core.localization import localized
from ingestion.documents.standing import FALLEN
from ingestion.models import Document, DocumentStatus, Pin, Snapshot, SnapshotStatus, Standing
from ingestion.snapshots.manifests import write_manifest
from ingestion.sources.refusals import logging_refusal

MAX_DOCUMENTS = 10_000
NUMBERING_LOCK = 2
UNREADABLE = Bilingual("《{name}》无法读取：{zh}", "{name} could not be read: {en}")

snapshot_sealed = Signal()


def load_snapshot(project: Project, snapshot_id: str) -> Snapshot:
    if snapshot_id.strip().lower() == "latest":
        message = _("Name a snapshot by its id. “latest” is refused, because it would mean other text tomorrow.")
        raise RefusedError("latest_refused", message, 400)
    snapshot = project.snapshots.filter(pk=snapshot_id).first() if snapshot_id.isprintable() else None
    if snapshot is None:
        raise RefusedError("snapshot_not_found", _("This project has no snapshot %s.") % snapshot_id[:40], 404)
    return snapshot


def require_sealed(snapshot: Snapshot) -> None:
    if snapshot.status != SnapshotStatus.SEALED:
        message = _("Snapshot %(id)s is not sealed; its status is “%(status)s”.")
        message %= {"id": snapshot.pk, "status": snapshot.status}
        raise RefusedError("snapshot_not_sealed", f"{message} {localized(snapshot.error)}".strip())


def require_sealable(project: Project, document_ids: Collection[UUID]) -> list[Document]:
    """A superseded document may be sealed, for questions about the law as it then stood."""
    documents = list(project.documents.filter(pk__in=document_ids).select_related("source"))
    if missing := set(document_ids) - {document.pk for document in documents}:
        raise RefusedError("document_not_found", _("This project has no document %s.") % min(missing), 404)
    if not documents:
        raise RefusedError("no_documents", _("A snapshot needs at least one document."), 400)
    for document in documents:
        if (standing := document.standing) in FALLEN:
            code = "source_revoked" if standing == Standing.REVOKED else f"document_{standing}"
            raise RefusedError(code, localized(FALLEN[standing].format(name=document.name)))
    return documents


def seal_current(project: Project, *, actor: Actor) -> Snapshot:
    """Seal what is in force, with what is still being read. A file that proves unreadable or superseded is left out."""
    current = Document.objects.current().filter(project=project).values_list("pk", flat=True)
    return seal_snapshot(project, list(current), actor=actor, current_only=True)


def seal_snapshot(
    project: Project, document_ids: Collection[UUID], *, actor: Actor, current_only: bool = False
) -> Snapshot:
    """Seal these documents now, or as soon as the last of them has been read."""
    with logging_refusal(project.pk, "snapshot.refused", project, actor=actor), changing(project.pk):
        documents = require_sealable(project, document_ids)
        snapshot = project.snapshots.create(id=_next_id(), current_only=current_only)
        snapshot.documents.set(documents)
        record(project.pk, "snapshot.requested", snapshot, actor=actor, documents=len(documents))
        _advance(snapshot)
    return snapshot


def advance_snapshots(document: Document) -> None:
    """Seal or fail the snapshots that were waiting for this document."""
    for snapshot in document.snapshots.filter(status=SnapshotStatus.BUILDING):
        _advance(snapshot)


def _advance(snapshot: Snapshot) -> None:
    is_waiting = snapshot.documents.filter(status=DocumentStatus.READING).exists()
    if snapshot.current_only:
        if is_waiting:
            return
        # If none is left, the snapshot fails below, and says why.
        if in_force := list(Document.objects.in_force().filter(snapshots=snapshot).only("pk")):
            snapshot.documents.set(in_force)
    if failed := snapshot.documents.filter(status=DocumentStatus.FAILED).first():
        _fail(snapshot, failed, "unreadable", UNREADABLE.format(name=failed.name, **failed.error or {}))
    elif not is_waiting:
        documents = snapshot.documents.select_related("source").order_by("pk")
        if fallen := next((document for document in documents if document.standing in FALLEN), None):
            _fail(snapshot, fallen, str(fallen.standing), FALLEN[fallen.standing].format(name=fallen.name))
        else:
            _seal(snapshot, documents)


def _fail(snapshot: Snapshot, document: Document, code: str, cause: Bilingual) -> None:
    snapshot.status, snapshot.error = SnapshotStatus.FAILED, {"code": code, **asdict(cause)}
    snapshot.save()
    record(snapshot.project_id, "snapshot.failed", snapshot, actor=None, document=str(document.pk), code=code)


def _seal(snapshot: Snapshot, documents: QuerySet[Document]) -> None:
    Pin.objects.bulk_create(
        Pin(snapshot=snapshot, document_id=pk, reading_id=reading)
        for pk, reading in documents.values_list("pk", "reading")
    )
    manifest = write_manifest(snapshot)
    snapshot.status = SnapshotStatus.SEALED
    snapshot.save()
    facts = {"manifest_sha256": manifest.sha256, "root": manifest.root}
    record(snapshot.project_id, "snapshot.sealed", snapshot, actor=None, **facts)
    snapshot_sealed.send(Snapshot, snapshot=snapshot)


def _next_id() -> str:
    """Ids are unique across projects, so that one quoted in a dispute can mean only one thing."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s, 0)", [NUMBERING_LOCK])
    today = f"JSV-{timezone.localdate(timezone=timezone.get_default_timezone()):%Y%m%d}-"
    return f"{today}{Snapshot.objects.filter(pk__startswith=today).count() + 1:03}"
