"""An admin's fixes to a reading. Each makes a new reading; snapshots keep the one that they sealed."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from accounts.models import User
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from core.localization import localized
from ingestion.documents.readings import load_reading, store_reading
from ingestion.index.indexing import embed_reading, index_reading
from ingestion.models import Document
from ingestion.reading import Edit, InvalidEditError, revise


def correct_reading(document: Document, seen_reading_id: int, edits: Sequence[Edit], *, actor: User) -> None:
    """Apply edits whose offsets refer to the reading that the admin was looking at."""
    _require_newest(document, seen_reading_id)
    try:
        reading = revise(load_reading(seen_reading_id), edits)
    except InvalidEditError as error:
        raise RefusedError("invalid_edit", localized(error.message), 400) from None
    embed_reading(document.project_id, reading)
    with changing(document.project_id):
        _require_newest(document, seen_reading_id)
        document.reading = stored = store_reading(document, reading)
        index_reading(stored, reading)
        document.save(update_fields=["reading"])
        kinds = [type(edit).__name__.lower() for edit in edits]
        record(
            document.project_id, "document.corrected", document, actor=actor, reading_sha256=stored.sha256, edits=kinds
        )


def _require_newest(document: Document, reading_id: int) -> None:
    if not Document.objects.filter(pk=document.pk, reading=reading_id).exists():
        raise RefusedError(
            "reading_changed", _("This document was corrected in the meantime. Check it, and try again.")
        )
