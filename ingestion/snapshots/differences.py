"""Which documents differ between two snapshots."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from ingestion.documents.standing import latest_version
from ingestion.documents.version_detection import title_stem
from ingestion.models import DocumentStatus, Pin, Snapshot

# Ways to tell that two pins are one document, the surest first. Pairing them here changes no one's standing.
IDENTITIES: list[Callable[[Pin], object]] = [
    lambda pin: pin.document_id,
    lambda pin: latest_version(pin.document).pk,
    lambda pin: pin.reading.text_sha256,
    lambda pin: (pin.document.name, title_stem(pin.reading.title)),
    lambda pin: title_stem(pin.reading.title),
    lambda pin: pin.document.name,
]


@dataclass(frozen=True)
class DocumentChange:
    old: Pin | None
    new: Pin | None

    @property
    def label(self) -> str:
        if self.old is None or self.new is None:
            return _("Removed") if self.old else _("Newly added")
        if DocumentStatus.PURGED in (self.old.document.status, self.new.document.status):
            return _("Purged")
        if self.old.document.sha256 == self.new.document.sha256:
            return _("Same file, other reading or name")
        if self.old.reading.text_sha256 == self.new.reading.text_sha256:
            return _("Same text, other bytes")
        return _("Content changed")


def changes_between(before: Snapshot, after: Snapshot) -> tuple[list[DocumentChange], int]:
    """The documents that differ, and the number that the snapshots share."""
    olds, news = _pins_only_in(before, after), _pins_only_in(after, before)
    shared = after.pins.count() - len(news)
    changes = []
    for identity in IDENTITIES:
        known = {identity(pin): pin for pin in olds.values()}
        for new in list(news.values()):
            if (key := identity(new)) and (old := known.pop(key, None)):
                changes.append(DocumentChange(olds.pop(old.pk), news.pop(new.pk)))
    changes += [DocumentChange(None, new) for new in news.values()]
    return changes + [DocumentChange(old, None) for old in olds.values()], shared


def _pins_only_in(snapshot: Snapshot, other: Snapshot) -> dict[int, Pin]:
    pins = snapshot.pins.exclude(reading__in=other.pins.values("reading")).select_related("document", "reading")
    return {pin.pk: pin for pin in pins.defer("reading__content").order_by("document__name")}
