"""Whether sealed documents may still be relied on. Standing changes; what was sealed does not."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple, get_args

from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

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
MISREAD = Bilingual(
    "所引《{name}》的文字识读有误，已经更正。请封存新的快照。",
    "The cited text of {name} was misread, and has been corrected. Seal a new snapshot.",
)
FALLEN = {
    Standing.PURGED: Bilingual("《{name}》已被清除。", "{name} has been purged."),
    Standing.WITHDRAWN: Bilingual("《{name}》已被撤回。", "{name} has been withdrawn."),
    Standing.REVOKED: Bilingual("《{name}》的来源已被移出白名单。", "The source of {name} has left the whitelist."),
}

# A document's id, and a start and an end in its sealed text.
Span = tuple[str, int, int]
LapseKind = Literal["fallen", "damaged", "misread", "superseded", "amended"]
WORST_FIRST = get_args(LapseKind)

# Each is sent inside the change, with the project as sender. Some text of its `documents` can no longer be relied on,
# or can be again.
standing_lost = Signal()
standing_restored = Signal()


class Lapse(NamedTuple):
    kind: LapseKind
    reason: Bilingual
    # The sealed text that has lapsed; None for all of it.
    spans: Sequence[tuple[int, int]] | None = None
    # Set if the verifier has weighed this itself, in every verdict from that time on.
    known_since: datetime | None = None

    def touches(self, start: int, end: int) -> bool:
        return self.spans is None or any(start < last and first < end for first, last in self.spans)


# What an amendment changes takes the verifier to work out. It sits above this app, and adds its function here.
lapse_finders: list[Callable[[Pin], Iterable[Lapse]]] = []


def current_documents(project: Project) -> QuerySet[Document]:
    """The documents in force."""
    return Document.objects.in_force().filter(project=project)


def objection(snapshot_id: str, cited: Iterable[Span], currency: "Currency") -> Bilingual | None:
    """Why these spans may not back a release now. Make `currency`, and ask, inside the release's transaction."""
    if not Snapshot.objects.filter(pk=snapshot_id, status=SnapshotStatus.SEALED).exists():
        return NOT_SEALED.format(id=snapshot_id)
    return currency.objection(snapshot_id, cited)


class Currency:
    """Says whether sealed text is still the law. It looks each document up once, so keep one only briefly."""

    def __init__(self, *, historical: bool = False) -> None:
        self._historical = historical
        self._lapses_in = cache(self._look_up)

    def objection(self, snapshot_id: str, cited: Iterable[Span]) -> Bilingual | None:
        lapse = self.lapse(snapshot_id, cited)
        return lapse.reason if lapse else None

    def lapse(self, snapshot_id: str, cited: Iterable[Span], verified_at: datetime | None = None) -> Lapse | None:
        """The worst that has befallen these spans. For a verdict of the past, say when it was reached."""
        verified_at = verified_at or timezone.now()
        lapses = (
            lapse
            for document_id, start, end in cited
            for lapse in self._lapses_in(snapshot_id, str(document_id))
            if lapse.touches(start, end) and not (lapse.known_since and lapse.known_since <= verified_at)
        )
        return min(lapses, key=lambda lapse: WORST_FIRST.index(lapse.kind), default=None)

    def _look_up(self, snapshot_id: str, document_id: str) -> list[Lapse]:
        pins = Pin.objects.select_related("document__source")
        if (pin := pins.filter(snapshot=snapshot_id, document__pk=document_id).first()) is None:
            return [Lapse("damaged", DAMAGED.format(name=document_id))]
        try:
            return list(self._lapses_of(pin))
        except DamagedError as error:
            return [Lapse("damaged", DAMAGED.format(name=error.document.name))]

    def _lapses_of(self, pin: Pin) -> Iterator[Lapse]:
        document, latest = pin.document, latest_version(pin.document)
        fallen = next((version for version in (document, latest) if version.standing in FALLEN), None)
        if fallen and (not self._historical or document.standing == Standing.PURGED):
            yield Lapse("fallen", FALLEN[fallen.standing].format(name=fallen.name))
            return
        if pin.reading_id != document.reading_id:
            spans = _changed_spans(pin.reading_id, document.reading_id)
            yield Lapse("misread", MISREAD.format(name=document.name), spans)
        if self._historical:
            return
        if latest != document:
            reason = CHANGED.format(name=document.name, successor=latest.name)
            yield Lapse("superseded", reason, _changed_spans(pin.reading_id, latest.reading_id))
        for find in lapse_finders:
            yield from find(pin)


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


def earlier_versions(document: Document) -> list[Document]:
    """Oldest first. One document may supersede several, as a code does the statutes that it gathers."""
    found: list[Document] = []
    generation = [document]
    while generation := [
        old for old in Document.objects.filter(superseded_by__in=generation) if old != document and old not in found
    ]:
        found = generation + found
    return found


def all_versions(document: Document) -> list[Document]:
    return [*earlier_versions(document), document, *later_versions(document)]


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
