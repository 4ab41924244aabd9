"""Readings in the database."""

from functools import lru_cache
from typing import Any

import msgspec
from django.dispatch import Signal

from audit.hashing import canonical_sha256, sha256_of
from core.caches import forget_on_purge, heed_purges
from core.folding import fold
from ingestion.documents.file_store import DamagedError
from ingestion.models import Document, DocumentStatus, StoredChunk, StoredReading
from ingestion.reading.types import Reading

PURGED = Reading(text="", title="", format="purged", chunks=())
CHUNK_COLUMNS = ("position", "provision", "kind", "start", "end", "page", "path", "article", "text", "sha256")

# Sent inside the change that makes `reading` the newest of `document`: at its import, a fix, or the undoing of one.
reading_adopted = Signal()


def text_sha256(reading: Reading) -> str:
    return sha256_of(fold(reading.text).text)


def chunk_values(reading: Reading, position: int) -> dict[str, Any]:
    """The columns of a chunk's row."""
    chunk = reading.chunks[position]
    text = reading.text[chunk.start : chunk.end]
    place = (chunk.provision, chunk.kind, chunk.start, chunk.end, chunk.page, list(chunk.path), chunk.article)
    return dict(zip(CHUNK_COLUMNS, (position, *place, text, sha256_of(text)), strict=True))


def store_reading(document: Document, reading: Reading) -> StoredReading:
    content = msgspec.json.encode(reading)
    chunks = [StoredChunk(**chunk_values(reading, position)) for position in range(len(reading.chunks))]
    stored = document.readings.create(
        title=reading.title,
        content=content,
        sha256=sha256_of(content),
        chunks_sha256=canonical_sha256([[chunk.start, chunk.end, chunk.sha256] for chunk in chunks]),
        text_sha256=text_sha256(reading),
        characters=len(reading.text),
        articles=len({chunk.provision for chunk in reading.chunks if chunk.article}),
        warnings=len(reading.warnings),
    )
    for row in chunks:
        row.reading = stored
    StoredChunk.objects.bulk_create(chunks, batch_size=2000)
    return stored


def load_reading(reading_id: int) -> Reading:
    """A purged document's readings are empty."""
    heed_purges()
    return _cached_reading(reading_id)


@lru_cache(maxsize=32)
def _cached_reading(reading_id: int) -> Reading:
    return decode_reading(StoredReading.objects.select_related("document").get(pk=reading_id))


def decode_reading(stored: StoredReading) -> Reading:
    if stored.document.status == DocumentStatus.PURGED:
        return PURGED
    content = bytes(stored.content)
    if sha256_of(content) != stored.sha256:
        raise DamagedError(stored.document)
    try:
        return msgspec.json.decode(content, type=Reading)
    except msgspec.DecodeError:
        raise DamagedError(stored.document) from None


forget_on_purge(_cached_reading.cache_clear)
