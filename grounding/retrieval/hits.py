"""Search results, with their text read from the sealed chunks and checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import Any
from uuid import UUID

from audit.hashing import sha256_of
from grounding.amendments.changes import Change
from grounding.retrieval.ranking import Candidate
from ingestion.documents.file_store import DamagedError
from ingestion.index import sql
from ingestion.models import Document


@dataclass(frozen=True, slots=True)
class Hit:
    """`score` orders the hits of one search. `relevance`, from 0 to 1, means the same in every search."""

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
    # What amendments have done to its text. `grounding.amendments.hits` fills this in.
    changes: tuple[Change, ...] = ()


def load_hits(candidates: Sequence[Candidate]) -> list[Hit]:
    passages = [candidate.passage for candidate in candidates]
    rows = sql.fetch(
        """
        SELECT document.id, document.name, chunks.*
        FROM unnest(%(readings)b::int8[], %(firsts)b::int[], %(gaps)b::int[])
            WITH ORDINALITY AS wanted (reading_id, first, gaps, place)
        JOIN ingestion_storedreading reading ON reading.id = wanted.reading_id
        JOIN ingestion_document document ON document.id = reading.document_id,
        LATERAL (
            SELECT jsonb_agg(jsonb_build_array(text, path, article, page, start, "end") ORDER BY position)
            FROM ingestion_storedchunk
            WHERE reading_id = wanted.reading_id AND position BETWEEN first AND first + gaps) chunks
        ORDER BY place
        """,
        {
            "readings": [passage.reading for passage in passages],
            "firsts": [passage.first_chunk for passage in passages],
            "gaps": [len(passage.gaps) for passage in passages],
        },
    )
    return [_hit(candidate, *row) for candidate, row in zip(candidates, rows, strict=True)]


def _hit(candidate: Candidate, document: UUID, name: str, chunks: list[list[Any]] | None) -> Hit:
    passage = candidate.passage
    if not chunks or len(chunks) != len(passage.gaps) + 1:
        raise DamagedError(Document.objects.get(pk=document))
    texts, paths, articles, pages, starts, ends = zip(*chunks, strict=True)
    text = "".join(chain.from_iterable(zip(texts, [*passage.gaps, ""], strict=True)))
    if sha256_of(text) != passage.sha256 or len(text) != ends[-1] - starts[0]:
        raise DamagedError(Document.objects.get(pk=document))
    shared = takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))
    place = (articles[0], tuple(names[0] for names in shared), pages[0], starts[0], ends[-1])
    return Hit(document, name, passage.title, text, *place, candidate.score, candidate.relevance)
