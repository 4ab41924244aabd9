"""Readings in the database."""

from functools import lru_cache

import msgspec

from audit.hashing import canonical_sha256, sha256_of
from ingestion.files import DamagedError
from ingestion.models import Document, StoredChunk, StoredReading
from ingestion.reading.types import Reading


def store_reading(document: Document, reading: Reading) -> StoredReading:
    content = msgspec.json.encode(reading)
    chunks = [
        StoredChunk(
            position=position,
            provision=chunk.provision,
            kind=chunk.kind,
            start=chunk.start,
            end=chunk.end,
            page=chunk.page,
            path=list(chunk.path),
            article=chunk.article,
            text=(text := reading.text[chunk.start : chunk.end]),
            sha256=sha256_of(text),
        )
        for position, chunk in enumerate(reading.chunks)
    ]
    stored = document.readings.create(
        title=reading.title,
        content=content,
        sha256=sha256_of(content),
        chunks_sha256=canonical_sha256([[chunk.start, chunk.end, chunk.sha256] for chunk in chunks]),
        characters=len(reading.text),
        articles=len({chunk.provision for chunk in reading.chunks if chunk.article}),
        warnings=len(reading.warnings),
    )
    for row in chunks:
        row.reading = stored
    StoredChunk.objects.bulk_create(chunks, batch_size=2000)
    return stored


@lru_cache(maxsize=32)
def load_reading(reading_id: int) -> Reading:
    stored = StoredReading.objects.get(pk=reading_id)
    content = bytes(stored.content)
    if sha256_of(content) != stored.sha256:
        raise DamagedError(stored.document)
    return msgspec.json.decode(content, type=Reading)
