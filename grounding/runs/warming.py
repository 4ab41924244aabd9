"""Does ahead of time the work that would otherwise make a first answer slow."""

from contextlib import suppress
from heapq import nlargest

from grounding.proving import exam
from grounding.runs.corpus import corpus_for
from grounding.verifier import verify_many
from grounding.verifier.provers.builtin.recall import embed_sentences
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError
from grounding.verifier.thresholds import MOST_EMBEDDED
from ingestion.documents.file_store import DamagedError
from ingestion.models import Snapshot, SnapshotStatus

# A statute takes up to half a second to index, and a contract a few milliseconds.
LONG_DOCUMENT = 10_000
MOST_DOCUMENTS = 4
SENTENCES_A_TURN = 10
REHEARSED_ONE_IN = 5


def warm_verifier() -> None:
    """Patterns are compiled, and dictionaries loaded, when they are first used."""
    verify_many([item.submission for item in exam.items()[::REHEARSED_ONE_IN]])


def warm_document(snapshot_id: str, place: int, start: int = 0) -> tuple[int, int] | None:
    """Indexes the snapshot's longest law but `place`, and embeds some of its sentences from `start`.

    Gives the place and start of the next turn, if one is worth it.
    """
    if (snapshot := Snapshot.objects.filter(pk=snapshot_id, status=SnapshotStatus.SEALED).first()) is None:
        return None
    # Damage, or a missing model, is reported by the run that meets it.
    with suppress(DamagedError, ModelUnavailableError):
        library = corpus_for(snapshot, [], []).library
        laws = (matter for matter in library.general if matter.profile.characters > LONG_DOCUMENT)
        if left := nlargest(MOST_DOCUMENTS, laws, key=lambda matter: matter.profile.characters)[place:]:
            law, end = library.load(left[0].key), start + SENTENCES_A_TURN
            law.build_indexes()
            if len(law.sentences) <= MOST_EMBEDDED:
                embed_sentences(law.sentences[start:end])
                if end < len(law.sentences):
                    return place, end
        return (place + 1, 0) if len(left) > 1 else None
    return None
