"""Whether sealed documents may still be relied on. Standing changes; what was sealed does not."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache, lru_cache
from typing import Any

from django.db.models import QuerySet
from django.dispatch import Signal

from accounts.models import Project
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from core.localization import localized
from ingestion.alerts import alert_admins
from ingestion.documents.article_differences import changed_spans
from ingestion.documents.file_store import DamagedError
from ingestion.documents.readings import load_reading
from ingestion.models import Document, Pin, Snapshot, SnapshotStatus, Standing

NOT_SEALED = Bilingual("快照 {id} 已被隔离。", "Snapshot {id} is in quarantine.")
DAMAGED = Bilingual("《{name}》与封存时的哈希不符。", "{name} no longer matches its sealed hash.")
QUARANTINED = Bilingual("快照 {id} 已被隔离：{zh}", "Snapshot {id} is in quarantine: {en}")
CHANGED = Bilingual(
    "所引《{name}》的条文已在新版本《{successor}》中修改或删除。",
    "The cited text of {name} was changed or removed in its later version, {successor}.",
)
FALLEN = {
    Standing.PURGED: Bilingual("《{name}》已被清除。", "{name} has been purged."),
    Standing.WITHDRAWN: Bilingual("《{name}》已被撤回。", "{name} has been withdrawn."),
    Standing.REVOKED: Bilingual("《{name}》的来源已被移出白名单。", "The source of {name} has left the whitelist."),
}

# A document's id, and a start and an end in its sealed text.
Span = tuple[str, int, int]

# Sent inside the change, with the project as sender and the `documents` that can no longer be relied on.
standing_lost = Signal()


def current_documents(project: Project) -> QuerySet[Document]:
    """What a new snapshot holds unless an admin chooses otherwise."""
    return Document.objects.in_force().filter(project=project)


def objection(snapshot_id: str, cited: Iterable[Span], *, historical: bool) -> Bilingual | None:
    """Why these spans may not back a release now. Ask inside the release's transaction."""
    if not Snapshot.objects.filter(pk=snapshot_id, status=SnapshotStatus.SEALED).exists():
        return NOT_SEALED.format(id=snapshot_id)
    return Currency(historical=historical).objection(snapshot_id, cited)


class Currency:
    """Says whether sealed text is still the law. It looks each document up once, so keep one only briefly."""

    def __init__(self, *, historical: bool = False) -> None:
        self._historical = historical
        self._lapse_in = cache(self._look_up)

    def objection(self, snapshot_id: str, cited: Iterable[Span]) -> Bilingual | None:
        for document_id, start, end in cited:
            if lapse := self._lapse_in(snapshot_id, str(document_id)):
                reason, spans = lapse
                if spans is None or any(start < last and first < end for first, last in spans):
                    return reason
        return None

    def _look_up(self, snapshot_id: str, document_id: str) -> tuple[Bilingual, list[tuple[int, int]] | None] | None:
        """Why text of this document has lapsed, and which spans of it; None for all."""
        pin = (
            Pin.objects.select_related("document__source")
            .filter(snapshot=snapshot_id, document__pk=document_id)
            .first()
        )
        if pin is None:
            return DAMAGED.format(name=document_id), None
        document = pin.document
        if self._historical and document.standing != Standing.PURGED:
            return None
        latest = latest_version(document)
        for version in (document, latest):
            if version.standing in FALLEN:
                return FALLEN[version.standing].format(name=version.name), None
        if latest == document:
            return None
        try:
            changed = _changed_spans(pin.reading_id, latest.reading_id)
        except DamagedError as error:
            return DAMAGED.format(name=error.document.name), None
        return CHANGED.format(name=document.name, successor=latest.name), changed


@lru_cache(maxsize=1024)
def _changed_spans(old_reading_id: int, new_reading_id: int) -> list[tuple[int, int]]:
    return changed_spans(load_reading(old_reading_id), load_reading(new_reading_id))


def later_versions(document: Document) -> list[Document]:
    """Oldest first."""
    versions = [document]
    while (successor := versions[-1].superseded_by) and successor not in versions:
        versions.append(successor)
    return versions[1:]


def latest_version(document: Document) -> Document:
    return [document, *later_versions(document)][-1]


def report_damage(document: Document) -> None:
    """Quarantine every snapshot that sealed a document which no longer matches its hashes."""
    snapshots = Snapshot.objects.filter(pins__document=document)
    quarantine(document.project_id, snapshots, DAMAGED.format(name=document.name), document=str(document.pk))


@contextmanager
def refusing_damage() -> Iterator[None]:
    """For pages and replies that use a file or a reading. Put it outside any transaction."""
    try:
        yield
    except DamagedError as error:
        report_damage(error.document)
        raise RefusedError("damaged", localized(DAMAGED.format(name=error.document.name))) from None


def quarantine(project_id: int, snapshots: QuerySet[Snapshot], cause: Bilingual, **facts: Any) -> None:
    with changing(project_id):
        for snapshot in snapshots.filter(status=SnapshotStatus.SEALED):
            snapshot.status, snapshot.error = SnapshotStatus.QUARANTINED, {"code": "damaged", **asdict(cause)}
            snapshot.save(update_fields=["status", "error"])
            record(project_id, "snapshot.quarantined", snapshot, actor=None, **facts)
            alert_admins(snapshot.project, QUARANTINED.format(id=snapshot.pk, **asdict(cause)), "snapshot", snapshot.pk)
