"""Whether sealed documents may still be relied on. Standing changes; what was sealed does not."""

from collections.abc import Iterable

from accounts.changes import changing
from audit.log import record
from ingestion.models import Document, Snapshot, SnapshotStatus
from ingestion.reading.bilingual import Bilingual

NOT_SEALED = Bilingual("快照 {id} 已被隔离。", "Snapshot {id} is in quarantine.")
SOURCE_REVOKED = Bilingual("《{name}》的来源已被移出白名单。", "The source of {name} has left the whitelist.")


def objection(
    snapshot_id: str, cited: Iterable[tuple[str, int, int]], *, historical: bool
) -> Bilingual | None:
    """Why these spans (document id, start, end) may not back a release now. Ask inside the release's transaction."""
    if not Snapshot.objects.filter(pk=snapshot_id, status=SnapshotStatus.SEALED).exists():
        return NOT_SEALED.format(id=snapshot_id)
    documents = Document.objects.filter(pk__in={document_id for document_id, _, _ in cited})
    if revoked := documents.filter(source__revoked_at__isnull=False).first():
        return SOURCE_REVOKED.format(name=revoked.name)
    return None


def report_damage(document: Document) -> None:
    """Quarantine every snapshot that sealed a document which no longer matches its hashes."""
    with changing(document.project_id):
        for snapshot in document.snapshots.filter(status=SnapshotStatus.SEALED):
            snapshot.status = SnapshotStatus.QUARANTINED
            snapshot.save()
            record(
                document.project_id, "snapshot.quarantined", snapshot, actor=None, document=str(document.pk)
            )
