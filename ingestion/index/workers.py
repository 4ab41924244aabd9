import time

from core.periodic import every
from ingestion.documents.file_store import DamagedError
from ingestion.documents.standing import report_damage
from ingestion.index import postings
from ingestion.index.indexing import reindex, stale_readings

# After this long, re-indexing gives way to uploads that wait in the same queue.
TURN_SECONDS = 30


@every(10)
def merge_segments() -> None:
    postings.merge_segments()


@every(TURN_SECONDS, queue="reading", time_limit=4 * 3600)
def reindex_stale() -> None:
    deadline = time.monotonic() + TURN_SECONDS
    for stored in stale_readings().iterator():
        try:
            reindex(stored)
        except DamagedError as error:
            report_damage(error.document)
        if time.monotonic() > deadline:
            return
