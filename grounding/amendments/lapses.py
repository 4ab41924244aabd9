"""Sealed text that an amendment changes without the verifier's having known."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.amendments.changes import changes_in, papers_of
from grounding.amendments.links import amendments_of, contract_of
from ingestion.documents.standing import Lapse
from ingestion.models import Document, Pin

AMENDED = Bilingual(
    "所引《{name}》的条文已被《{amendment}》修改。",
    "The cited text of {name} was amended by {amendment}.",
)


def lapses_by_amendment(pin: Pin) -> Iterator[Lapse]:
    """The verifier weighs the amendments in a snapshot. It misses one outside it, and one that is linked later."""
    if not Document.objects.filter(project=pin.document.project_id, amends__isnull=False).exists():
        return
    for amendment in amendments_of(contract_of(pin.document)):
        text = amendment.reading and amendment.reading.text_sha256
        is_sealed = pin.snapshot.pins.filter(reading__text_sha256=text).exists()
        if is_sealed and amendment.amends_since and amendment.amends_since <= pin.snapshot.created_at:
            continue
        if spans := _spans_changed(pin, str(amendment.pk)):
            reason = AMENDED.format(name=pin.document.name, amendment=amendment.name)
            yield Lapse("amended", reason, spans, amendment.amends_since if is_sealed else None)


def _spans_changed(pin: Pin, amendment: str) -> list[tuple[int, int]]:
    changes = changes_in(papers_of(pin.document, pin.snapshot_id))
    olds = [change.old for change in changes if change.old and change.by.document == amendment]
    return [(old.start, old.end) for old in olds if old.document == str(pin.document_id)]
