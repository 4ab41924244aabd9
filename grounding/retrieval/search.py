"""Finding the provisions of a snapshot that bear on a query."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from uuid import UUID

from ingestion.models import Snapshot
from ingestion.reading.folding import fold
from ingestion.readings import load_reading
from ingestion.snapshots import require_sealed

RELEVANT = 0.3


@dataclass(frozen=True, slots=True)
class Hit:
    document: UUID
    document_name: str
    title: str
    text: str
    article: str | None
    path: tuple[str, ...]
    page: int | None
    start: int
    end: int
    score: float
    relevance: float


def search(snapshot: Snapshot, query: str, documents: Sequence[UUID] = (), limit: int = 10) -> list[Hit]:
    require_sealed(snapshot)
    pins = snapshot.pins.filter(document__in=documents) if documents else snapshot.pins.all()
    wanted = set(pairwise(fold(query).text))
    hits = []
    for document, name, reading_id in pins.values_list("document", "document__name", "reading"):
        reading = load_reading(reading_id)
        chunks = (chunk for chunk in reading.chunks if chunk.kind != "contents")
        for _, (first, *rest) in groupby(chunks, lambda chunk: chunk.provision):
            start, end = first.start, (rest or [first])[-1].end
            text = reading.text[start:end]
            if shared := wanted & set(pairwise(fold(text).text)):
                share = len(shared) / len(wanted)
                place = (first.article, first.path, first.page, start, end)
                hits.append(Hit(document, name, reading.title, text, *place, share, share))
    return sorted(hits, key=lambda hit: -hit.score)[:limit]
