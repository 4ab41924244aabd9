"""The keyword index: for each term, the passages that hold it."""

import math
import struct
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from ingestion.index import sql
from ingestion.index.models import IndexedReading, Posting, Segment

# `shape` packs how often the term occurs (low byte) with the passage's length, as an index into LENGTHS (high byte).
ENTRY = np.dtype([("reading", "<u4"), ("position", "<u4"), ("shape", "<u2")])
_pack = struct.Struct("<IIBB").pack
_LENGTH_STEP = 1.04
LENGTHS = _LENGTH_STEP ** np.arange(256)
COMMON_ENTRIES = 10_000

# Segments merge eight at a time, so an entry is rewritten only a few times however large its project grows.
MERGE_WIDTH = 8
FULL_SEGMENT = 20_000
SEGMENT_LOCKS = 0x5E6


def write_segment(project_id: int, reading_id: int, passages: Iterable[Counter[str]]) -> tuple[Segment, int]:
    """Index one reading. Returns its segment, and how many terms its passages hold in all."""
    entries: defaultdict[str, bytearray] = defaultdict(bytearray)
    total = position = 0
    for counts in passages:
        length = min(255, round(math.log(counts.total() or 1, _LENGTH_STEP)))
        once = _pack(reading_id, position, 1, length)
        for term, count in counts.items():
            entries[term] += once if count == 1 else _pack(reading_id, position, min(count, 255), length)
        total += counts.total()
        position += 1
    segment = Segment.objects.create(project_id=project_id, passages=position)
    rows = ((segment.pk, term, entries[term]) for term in sorted(entries))
    sql.copy("index_posting", {"segment_id": "int8", "term": "text", "entries": "bytea"}, rows)
    return segment, total


def read_entries(
    readings: Sequence[int], terms: Collection[str], optional: Collection[str] = ()
) -> dict[str, NDArray[np.void] | None]:
    """Each term's entries in the segments of these readings, which may hold other readings too.

    An `optional` term that proves to be common is not read, and gives None.
    """
    # One statement, so that a merge cannot come between finding the segments and reading them.
    rows = sql.fetch(
        """
        SELECT term, CASE WHEN term <> ALL(%(optional)s::text[])
            OR sum(octet_length(entries)) OVER (PARTITION BY term) < %(common)s THEN entries END
        FROM index_posting WHERE term = ANY(%(terms)s::text[]) AND segment_id = ANY(ARRAY(
            SELECT DISTINCT segment_id FROM index_indexedreading WHERE reading_id = ANY(%(readings)b::int8[])))
        """,
        {
            "terms": list(terms),
            "optional": list(optional),
            "common": COMMON_ENTRIES * ENTRY.itemsize,
            "readings": list(readings),
        },
    )
    parts = defaultdict(list)
    for term, entries in rows:
        parts[term].append(entries)
    return {term: np.frombuffer(b"".join(parts[term]), ENTRY) if parts[term][0] else None for term in sorted(parts)}


def erase_entries(reading_id: int) -> None:
    """Take a reading out of the index, if it is there. Call `lock_segments` first."""
    indexed = IndexedReading.objects.select_related("segment").filter(pk=reading_id).first()
    if indexed is None:
        return
    segment, passages = indexed.segment, indexed.passages
    indexed.delete()
    if segment.readings.exists():
        _filter_segment(segment, reading_id)
        segment.passages -= passages
        segment.save()
    else:
        Posting.objects.filter(segment=segment).delete()
        segment.delete()


def _filter_segment(segment: Segment, reading_id: int) -> None:
    changed = {}
    for term, stored in Posting.objects.filter(segment=segment).values_list("term", "entries").iterator():
        entries = np.frombuffer(stored, ENTRY)
        if len(kept := entries[entries["reading"] != reading_id]) < len(entries):
            changed[term] = kept.tobytes()
    Posting.objects.filter(segment=segment, term__in=changed).delete()
    rows = (Posting(segment=segment, term=term, entries=entries) for term, entries in changed.items() if entries)
    Posting.objects.bulk_create(rows, batch_size=1000)


def merge_segments() -> None:
    """Merge segments of like size until no project has many, so that a search reads few rows."""
    while crowded := _crowded_tiers():
        for project_id, segments in crowded:
            _merge(project_id, segments)


def _crowded_tiers() -> list[tuple[int, list[int]]]:
    tiers: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    unfilled = Segment.objects.filter(passages__lt=FULL_SEGMENT).order_by("pk")
    for pk, project_id, passages in unfilled.values_list("pk", "project", "passages"):
        tier = tiers[project_id, int(math.log(passages or 1, MERGE_WIDTH))]
        if len(tier) < MERGE_WIDTH or sum(tier.values()) < FULL_SEGMENT:
            tier[pk] = passages
    return [(project_id, list(tier)) for (project_id, _), tier in tiers.items() if len(tier) >= MERGE_WIDTH]


@transaction.atomic
def _merge(project_id: int, segment_ids: list[int]) -> None:
    lock_segments(project_id)
    sizes = dict(Segment.objects.filter(pk__in=segment_ids).values_list("pk", "passages"))
    if len(sizes) < 2:
        return
    merged = Segment.objects.create(project_id=project_id, passages=sum(sizes.values()))
    sql.fetch(
        """
        WITH old AS (DELETE FROM index_posting WHERE segment_id = ANY(%(old)s::int8[]) RETURNING term, entries)
        INSERT INTO index_posting (segment_id, term, entries)
        SELECT %(merged)s, term, string_agg(entries, ''::bytea) FROM old GROUP BY term ORDER BY term
        """,
        {"old": list(sizes), "merged": merged.pk},
    )
    IndexedReading.objects.filter(segment__in=sizes).update(segment=merged)
    Segment.objects.filter(pk__in=sizes).delete()


def lock_segments(project_id: int) -> None:
    """Not the project's own lock, which would keep every change waiting for as long as a merge takes."""
    parameters = {"kind": SEGMENT_LOCKS, "project": project_id}
    sql.fetch("SELECT pg_advisory_xact_lock(%(kind)s::int, %(project)s::int)", parameters)
