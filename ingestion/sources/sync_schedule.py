"""Starting a source's syncs, and turning each into a snapshot if it changed anything."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from ingestion.models import Document, DocumentStatus, Source, Sync, SyncStatus
from ingestion.snapshots.sealing import seal_snapshot

UNDER_WAY = (SyncStatus.FETCHING, SyncStatus.READING)


def request_sync(source: Source, *, actor: Actor) -> Sync:
    """Pull the source's URLs, if it has any, and seal what it then has in force. One sync runs at a time."""
    with changing(source.project_id):
        if not Source.objects.filter(pk=source.pk, revoked_at=None).exists():
            raise RefusedError("source_revoked", _("This source is no longer on the whitelist."), 403)
        if running := source.syncs.filter(status__in=UNDER_WAY).first():
            return running
        sync = source.syncs.create()
        record(source.project_id, "sync.requested", source, actor=actor, sync=sync.pk)
        sync.wake_worker()
    return sync


def request_due_syncs() -> None:
    scheduled = Source.objects.filter(revoked_at=None, pull_every_hours__isnull=False).exclude(urls=[])
    for source in scheduled.annotate(last=Max("syncs__created_at")):
        if not source.last or timezone.now() - source.last >= timedelta(hours=source.pull_every_hours or 0):
            request_sync(source, actor=None)


def advance_syncs(source: Source) -> None:
    """Finish the sync that was waiting for the source's documents to be read. Call inside `changing`."""
    sync = source.syncs.filter(status=SyncStatus.READING).first()
    if sync is None or source.documents.filter(status=DocumentStatus.READING).exists():
        return
    for document in sync.documents.filter(status=DocumentStatus.FAILED):
        sync.failures.append({"url": document.origin, **(document.error or {})})
    in_force = set(Document.objects.in_force().filter(source=source).values_list("pk", "reading"))
    last = source.syncs.exclude(snapshot=None).order_by("pk").last()
    sealed = set(last.snapshot.pins.values_list("document", "reading")) if last and last.snapshot else set()
    if in_force and in_force != sealed:
        sync.snapshot = seal_snapshot(source.project, [pk for pk, _reading in in_force], actor=None)
        sync.status = SyncStatus.CHANGED
    else:
        sync.status = SyncStatus.FAILED if sync.failures else SyncStatus.UNCHANGED
    sync.save(update_fields=["status", "snapshot", "failures"])
    facts = {"sync": sync.pk, "snapshot": sync.snapshot_id, "failures": len(sync.failures)}
    record(source.project_id, "sync.finished", source, actor=None, **facts)
