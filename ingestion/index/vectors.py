"""Passages' vectors in pgvector: made once for each text, and sketched as bits for finding neighbours."""

from collections.abc import Mapping, Sequence

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from inference import embedding
from ingestion.index import sql
from ingestion.index.models import SKETCH_BITS, Embedding, IndexedReading, Sketch

BATCH = 128

_WALK_SETTINGS = """
    SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.ef_search', '200', true)
"""
# Adding zero hides a column from an index, which leaves the planner one way to run each of these.
_WALK = """
    SELECT reading_id, position FROM index_sketch WHERE reading_id + 0 = ANY(%(readings)b::int8[])
    ORDER BY bits <~> %(bits)s::varbit LIMIT %(count)s
"""
_SCAN = """
    SELECT reading_id, position FROM index_sketch WHERE reading_id = ANY(%(readings)b::int8[])
    ORDER BY (bits <~> %(bits)s::varbit) + 0, reading_id, position LIMIT %(count)s
"""


def store_vectors(project_id: int, wordings: Mapping[str, str]) -> None:
    """Embed those of the wordings, by key, that the project has no vector for. Each batch is kept as it is made."""
    model, keys = embedding.model_name(), list(wordings)
    for start in range(0, len(keys), BATCH):
        batch = keys[start : start + BATCH]
        known = Embedding.objects.filter(project=project_id, model=model, key__in=batch)
        if missing := sorted(set(batch) - set(known.values_list("key", flat=True))):
            vectors = embedding.embed([wordings[key] for key in missing])
            rows = (
                Embedding(project_id=project_id, model=model, key=key, vector=vector)
                for key, vector in zip(missing, vectors, strict=True)
            )
            Embedding.objects.bulk_create(rows, ignore_conflicts=True)


def write_sketches(project_id: int, indexed: IndexedReading) -> None:
    """Sketch a reading under the current model. If a vector is missing, the reading stays due for re-indexing."""
    model = embedding.model_name()
    Sketch.objects.filter(reading=indexed).delete()
    # OFFSET 0 keeps this one look-up a passage, whatever the planner believes about tables that have just grown.
    [(written,)] = sql.fetch(
        f"""
        WITH written AS (
            INSERT INTO index_sketch (reading_id, position, bits)
            SELECT reading_id, position, binary_quantize(vector)::bit({SKETCH_BITS})
            FROM index_passage passage, LATERAL (
                SELECT vector FROM index_embedding
                WHERE key = passage.key AND project_id = %(project)s AND model = %(model)s OFFSET 0) embedding
            WHERE reading_id = %(reading)s RETURNING 1)
        SELECT count(*) FROM written
        """,
        {"project": project_id, "model": model, "reading": indexed.pk},
    )
    if written < indexed.passages:
        Sketch.objects.filter(reading=indexed).delete()
    indexed.model = model if written == indexed.passages else ""
    indexed.save(update_fields=["model"])


def nearest(readings: Sequence[int], vector: NDArray[np.float32], count: int, *, many: bool) -> list[tuple[int, int]]:
    """The passages of these readings, as (reading, position), whose sketches are most like the vector's.

    Few passages are scanned. For `many`, the graph is walked. It holds every project's passages and can give up
    before enough pass the filter, and then they are scanned after all.
    """
    bits = "".join(np.where(vector > 0, "1", "0")).ljust(SKETCH_BITS, "0")[:SKETCH_BITS]
    parameters = {"readings": list(readings), "bits": bits, "count": count}
    if many:
        # The settings last one transaction, since a pooler may hand the connection on after it.
        with transaction.atomic():
            sql.fetch(_WALK_SETTINGS, {})
            found = sql.fetch(_WALK, parameters)
        if len(found) == count:
            return found
    return sql.fetch(_SCAN, parameters)


def unpack(stored: bytes) -> NDArray[np.float16]:
    """A vector as `halfvec_send` gives it."""
    return np.frombuffer(stored, ">f2", offset=4)
