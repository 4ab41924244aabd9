"""The part of the index that one search may see."""

from collections.abc import Sequence
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from inference import embedding
from ingestion.index import sql
from ingestion.models import Snapshot

Rows = NDArray[np.intp]

# Up to this many passages, search reads everything that matches. Past it, it takes short cuts.
LARGE_SCOPE = 20_000


class Scope:
    """The passages of some of a snapshot's readings. Each has a row, from 0 to `size`, in the arrays of a search."""

    def __init__(self, snapshot: Snapshot, documents: Sequence[UUID]) -> None:
        pinned = sql.fetch(
            """
            SELECT reading_id, passages, terms, (model = %(model)s)::int
            FROM ingestion_pin JOIN index_indexedreading USING (reading_id)
            WHERE snapshot_id = %(snapshot)s AND (%(all)s OR document_id = ANY(%(documents)s::uuid[]))
            ORDER BY reading_id
            """,
            {
                "snapshot": snapshot.pk,
                "all": not documents,
                "documents": list(documents),
                "model": embedding.model_name(),
            },
        )
        self._readings, passages, terms, is_sketched = np.array(pinned, np.intp).reshape(-1, 4).T
        self.project_id = snapshot.project_id
        self.readings: list[int] = self._readings.tolist()
        self.sketched: list[int] = self._readings[is_sketched == 1].tolist()
        self.size = int(passages.sum())
        self.is_large = self.size > LARGE_SCOPE
        self.mean_length = max(1.0, terms.sum() / max(1, self.size))
        self._firsts = passages.cumsum() - passages
        # By reading id. Every other reading, the last slot standing for all later ones, starts out of reach.
        self._first_of = np.full(self._readings.max(initial=0) + 2, self.size, np.intp)
        self._first_of[self._readings] = self._firsts

    def rows(self, readings: NDArray[np.integer], positions: NDArray[np.integer]) -> Rows:
        """The rows of these passages. One that is outside the scope gets a row of `size` or more."""
        rows: Rows = self._first_of.take(readings, mode="clip")
        rows += positions
        return rows

    def passages(self, rows: Rows) -> dict[str, list[int]]:
        owners = np.searchsorted(self._firsts, rows, side="right") - 1
        return {"readings": self._readings[owners].tolist(), "positions": (rows - self._firsts[owners]).tolist()}
