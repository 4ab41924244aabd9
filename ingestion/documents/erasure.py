"""Erasing a document's file, readings and index. Its row and its hashes stay, as a tombstone."""

from django.db import transaction
from django.dispatch import Signal

from accounts.models import Actor
from audit.log import record
from audit.triggers import erasing
from core.caches import announce_purge
from core.changes import changing
from ingestion.documents.amendments import announce_repeal
from ingestion.documents.file_store import delete_file
from ingestion.documents.versions import leave_versions
from ingestion.index.indexing import forget_reading, forget_unused_vectors
from ingestion.models import Document, DocumentStatus, StoredChunk, StoredReading

# Sent inside the purge, so that higher apps erase what they derived from the `document`.
document_erased = Signal()


def erase_document(document: Document, *, actor: Actor) -> None:
    """Call inside `changing`, and `discard_file` once that has committed. Runs hold text too, and are not touched."""
    document.refresh_from_db()
    for stored in document.readings.defer("content"):
        forget_reading(stored)
    forget_unused_vectors(document.project_id)
    with erasing(StoredChunk), erasing(StoredReading):
        StoredChunk.objects.filter(reading__document=document).delete()
        document.readings.update(content=b"", title="", characters=0, articles=0, warnings=0)
    leave_versions(document, actor=actor)
    document.status, document.error, document.resembles, document.party_keys = DocumentStatus.PURGED, None, None, []
    document.save(update_fields=["status", "error", "resembles", "party_keys"])
    document_erased.send(Document, document=document)
    announce_repeal(document)
    record(document.project_id, "document.purged", document, actor=actor, sha256=document.sha256)
    transaction.on_commit(announce_purge, robust=True)


def discard_file(document: Document) -> None:
    """Delete a purged document's file, unless an admin has uploaded it again since."""
    with changing(document.project_id):
        copies = document.project.documents.filter(sha256=document.sha256)
        if not copies.exclude(status=DocumentStatus.PURGED).exists():
            delete_file(document)
