"""Checking what is stored against what was sealed, and quarantining snapshots on the result."""

import threading
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import cache
from typing import Literal

import environ
from cachetools import LRUCache, TTLCache, cached
from django.core.cache import cache as shared
from django.db.models import Q
from django.utils import timezone

from audit.hashing import sha256_of
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from ingestion.documents.file_store import DamagedError, file_stamp, load_file, stored_bytes
from ingestion.documents.readings import CHUNK_COLUMNS, chunk_values, decode_reading, load_reading, text_sha256
from ingestion.documents.standing import quarantine
from ingestion.models import Document, DocumentStatus, Pin, Snapshot, SnapshotStatus, StoredChunk, StoredReading
from ingestion.reading import read_file_limited
from ingestion.reading.types import UnreadableFileError
from ingestion.snapshots.manifests import pinned_entries, sealed_entries

SWEEP_SECONDS = 50
MANIFEST_TRUSTED_SECONDS = 60

Part = Literal["missing", "bytes", "text", "reading", "chunk", "entry", "manifest"]
WORDING: dict[Part, Bilingual] = {
    "missing": Bilingual("《{name}》的文件已丢失。", "The file of {name} is missing."),
    "bytes": Bilingual(
        "《{name}》的文件已被改动：文字相同，字节不同。", "The file of {name} has changed: same text, other bytes."
    ),
    "text": Bilingual(
        "《{name}》的文件已被改动，内容与封存时不同。", "The file of {name} has changed, and so has its content."
    ),
    "reading": Bilingual("《{name}》的识读版本已被改动。", "The stored reading of {name} has changed."),
    "chunk": Bilingual("《{name}》的文本块 {chunk} 已被改动。", "Chunk {chunk} of {name} has changed."),
    "entry": Bilingual("《{name}》的记录与清单不符。", "The record of {name} does not match the manifest."),
    "manifest": Bilingual("清单与其签名不符。", "The manifest does not match its signature."),
}


@dataclass(frozen=True)
class Fault:
    part: Part
    document: str = ""
    name: str = ""
    chunk: int = 0

    @property
    def message(self) -> Bilingual:
        return WORDING[self.part].format(name=self.name, chunk=self.chunk)


class Inspection:
    """Re-hashes snapshots. Files and readings that several of them share are hashed once."""

    def __init__(self) -> None:
        self.file_faults = cache(_file_faults)
        self.reading_faults = cache(_reading_faults)

    def snapshot_faults(self, snapshot: Snapshot) -> list[Fault]:
        faults = _manifest_faults(snapshot)
        for pin in snapshot.pins.exclude(document__status=DocumentStatus.PURGED).select_related("document"):
            faults += self.file_faults(pin.document) + self.reading_faults(pin.document, pin.reading_id)
        return faults


def _manifest_faults(snapshot: Snapshot) -> list[Fault]:
    if (sealed := sealed_entries(snapshot)) is None:
        return [Fault("manifest")]
    pinned = {entry["id"]: entry for entry in pinned_entries(snapshot.pk)}
    listed = set(map(str, snapshot.documents.values_list("pk", flat=True)))
    faults = [
        Fault("entry", pk, entry["name"])
        for pk, entry in (pinned | sealed).items()
        if pinned.get(pk) != sealed.get(pk) or pk not in listed
    ]
    return faults + [Fault("entry", pk, pk) for pk in listed - set(pinned) - set(sealed)]


def _file_faults(document: Document) -> list[Fault]:
    found = stored_bytes(document)
    if found is not None and sha256_of(found) == document.sha256:
        return []
    part: Part = "missing" if found is None else "bytes" if _has_same_text(document, found) else "text"
    return [Fault(part, str(document.pk), document.name)]


def _has_same_text(document: Document, found: bytes) -> bool:
    def read() -> str:
        try:
            return text_sha256(read_file_limited(found, document.name))
        except UnreadableFileError:
            return ""

    # A quarantined snapshot is inspected every minute, and reading a scan takes longer than that.
    return document.readings.filter(text_sha256=shared.get_or_set(f"text-of:{sha256_of(found)}", read, 86400)).exists()


def _reading_faults(document: Document, reading_id: int) -> list[Fault]:
    try:
        reading = decode_reading(StoredReading.objects.get(pk=reading_id, document=document))
    except (DamagedError, StoredReading.DoesNotExist):
        return [Fault("reading", str(document.pk), document.name)]
    sealed = {position: chunk_values(reading, position) for position in range(len(reading.chunks))}
    rows = {row["position"]: row for row in StoredChunk.objects.filter(reading=reading_id).values(*CHUNK_COLUMNS)}
    changed = sorted(position for position in sealed | rows if sealed.get(position) != rows.get(position))
    return [Fault("chunk", str(document.pk), document.name, position) for position in changed]


def check_snapshot(snapshot: Snapshot, inspection: Inspection | None = None) -> list[Fault]:
    """Re-hash a snapshot, then quarantine it or lift its quarantine."""
    faults = (inspection or Inspection()).snapshot_faults(snapshot)
    settle(snapshot, faults)
    return faults


def settle(snapshot: Snapshot, faults: list[Fault]) -> None:
    row = Snapshot.objects.filter(pk=snapshot.pk)
    quarantined = row.filter(status=SnapshotStatus.QUARANTINED)
    with changing(snapshot.project_id):
        row.update(checked_at=timezone.now())
        if faults:
            first = faults[0]
            quarantine(snapshot.project_id, row, first.message, document=first.document or None, part=first.part)
            quarantined.update(error={"code": "damaged", **asdict(first.message)})
        elif quarantined.update(status=SnapshotStatus.SEALED, error=None):
            record(snapshot.project_id, "snapshot.restored", snapshot, actor=None)


def sweep() -> None:
    """Check each quarantined snapshot, and as many as time allows of those that are due."""
    due = timezone.now() - timedelta(hours=environ.Env().float("HCP_SWEEP_HOURS", default=6))
    waiting = Q(status=SnapshotStatus.QUARANTINED) | Q(status=SnapshotStatus.SEALED, checked_at__lte=due)
    inspection, deadline = Inspection(), time.monotonic() + SWEEP_SECONDS
    for snapshot in Snapshot.objects.filter(waiting).order_by("checked_at"):
        check_snapshot(snapshot, inspection)
        if time.monotonic() > deadline:
            break


def check_cited(snapshot_id: str, cited: Iterable[tuple[str, int, int]]) -> None:
    """Raise DamagedError unless the files and chunks behind these spans (document id, start, end) are as sealed."""
    spans = {(str(document), start, end) for document, start, end in cited}
    pins = Pin.objects.filter(snapshot=snapshot_id, document__pk__in={span[0] for span in spans})
    for pin in pins.exclude(document__status=DocumentStatus.PURGED).select_related("document", "snapshot"):
        key = str(pin.document_id)
        if [_trusted_entries(pin.snapshot).get(key)] != pinned_entries(snapshot_id, pk=pin.pk):
            raise DamagedError(pin.document)
        _check_file(pin.document, file_stamp(pin.document))
        _check_chunks(pin, [(start, end) for document, start, end in spans if document == key])


def _check_chunks(pin: Pin, spans: list[tuple[int, int]]) -> None:
    reading = load_reading(pin.reading_id)
    positions = [
        position
        for position, chunk in enumerate(reading.chunks)
        if any(start < chunk.end and chunk.start < end for start, end in spans)
    ]
    rows = StoredChunk.objects.filter(reading=pin.reading_id, position__in=positions).order_by("position")
    if list(rows.values(*CHUNK_COLUMNS)) != [chunk_values(reading, position) for position in positions]:
        raise DamagedError(pin.document)


@cached(LRUCache(4096), lock=threading.Lock())
def _check_file(document: Document, stamp: object) -> None:
    """Hashed again only when its size or time changes; the sweep takes neither on trust."""
    load_file(document)


_manifests: TTLCache[tuple[str, str], dict[str, dict[str, str]]] = TTLCache(8, MANIFEST_TRUSTED_SECONDS)
_manifests_lock = threading.Lock()


def _trusted_entries(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    key = (snapshot.pk, snapshot.created_at.isoformat())
    with _manifests_lock:
        if not (entries := _manifests.get(key)):
            entries = _manifests[key] = sealed_entries(snapshot) or {}
    return entries
