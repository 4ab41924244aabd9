"""An admin's fixes to a reading. Each makes a new reading; snapshots keep the one that they sealed."""

from collections.abc import Sequence
from functools import reduce

from django.utils.translation import gettext as _

from accounts.models import User
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from core.localization import localized
from ingestion.documents.placement import party_keys
from ingestion.documents.readings import load_reading, reading_adopted, store_reading
from ingestion.documents.standing import standing_lost, standing_restored
from ingestion.index.indexing import embed_reading, index_reading
from ingestion.models import Document, DocumentStatus, StoredReading
from ingestion.reading import Edit, InvalidEditError, Reading, revise


def correct_reading(document: Document, seen_reading_id: int, *steps: Sequence[Edit], actor: User) -> None:
    """Apply edits as one fix. Offsets refer to the reading that the admin saw, as the steps before have left it."""
    _require_newest(document, seen_reading_id)
    try:
        reading = reduce(revise, filter(None, steps), load_reading(seen_reading_id))
    except InvalidEditError as error:
        raise RefusedError("invalid_edit", localized(error.message), 400) from None
    embed_reading(document.project_id, reading)
    with changing(document.project_id):
        _require_newest(document, seen_reading_id)
        stored = store_reading(document, reading)
        index_reading(stored, reading)
        document.readings_before_fixes.append(seen_reading_id)
        _adopt(document, stored, reading, [type(edit).__name__.lower() for step in steps for edit in step], actor)


def undo_correction(document: Document, seen_reading_id: int, *, actor: User) -> None:
    """Go back to the reading before the last fix."""
    with changing(document.project_id):
        _require_newest(document, seen_reading_id)
        if not document.readings_before_fixes:
            raise RefusedError("nothing_to_undo", _("This document has no fix to undo."))
        stored = document.readings.defer("content").get(pk=document.readings_before_fixes.pop())
        _adopt(document, stored, load_reading(stored.pk), ["undo"], actor)
        standing_restored.send(document.project, documents=[document])


def _adopt(document: Document, stored: StoredReading, reading: Reading, edits: list[str], actor: User) -> None:
    document.reading, document.party_keys = stored, party_keys(reading)
    document.save(update_fields=["reading", "party_keys", "readings_before_fixes"])
    record(document.project_id, "document.corrected", document, actor=actor, reading_sha256=stored.sha256, edits=edits)
    reading_adopted.send(Document, document=document, reading=reading)
    standing_lost.send(document.project, documents=[document])


def _require_newest(document: Document, reading_id: int) -> None:
    document.refresh_from_db()
    if document.reading_id != reading_id or document.status != DocumentStatus.READY:
        raise RefusedError(
            "reading_changed", _("This document was corrected in the meantime. Check it, and try again.")
        )
