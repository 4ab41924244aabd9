"""Does ahead of time the work that would otherwise make a first answer slow."""

from contextlib import suppress
from heapq import nlargest

from grounding.proving import exam
from grounding.runs.corpus import corpus_for
from grounding.verifier import verify_many
from ingestion.documents.file_store import DamagedError
from ingestion.models import Snapshot, SnapshotStatus

# A statute takes up to half a second to index, and a contract a few milliseconds.
LONG_DOCUMENT = 10_000
MOST_DOCUMENTS = 4
REHEARSED_ONE_IN = 5


def warm_verifier() -> None:
    """Patterns are compiled, and dictionaries loaded, when they are first used."""
    verify_many([item.submission for item in exam.items()[::REHEARSED_ONE_IN]])


def warm_document(snapshot_id: str, place: int) -> bool:
    """Builds the snapshot's library and indexes its longest document but `place`. Says whether another is worth it."""
    if (snapshot := Snapshot.objects.filter(pk=snapshot_id, status=SnapshotStatus.SEALED).first()) is None:
        return False
    # Damage is reported by the run that meets it.
    with suppress(DamagedError):
        library = corpus_for(snapshot, [], []).library
        laws = (matter for matter in library.general if matter.profile.characters > LONG_DOCUMENT)
        if left := nlargest(MOST_DOCUMENTS, laws, key=lambda matter: matter.profile.characters)[place:]:
            library.load(left[0].key).build_indexes()
        return len(left) > 1
    return False
