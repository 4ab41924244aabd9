"""Keeping the search index in step with readings."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from audit.hashing import sha256_of
from inference import embedding
from ingestion.documents.readings import load_reading
from ingestion.index import postings, vectors
from ingestion.index.cutting import cut_passages
from ingestion.index.models import Embedding, IndexedReading, Passage
from ingestion.models import StoredReading
from ingestion.reading.types import Reading

# Raise this when passages or terms change. Every reading is then indexed again.
VERSION = 1


def embed_reading(project_id: int, reading: Reading) -> None:
    """Store the vectors that the project lacks. It is slow, so call it outside any transaction."""
    vectors.store_vectors(project_id, {cut.key: cut.wording for cut in cut_passages(reading)})


def index_reading(stored: StoredReading, reading: Reading) -> None:
    """Make a reading searchable. Call it inside a transaction, after `embed_reading`."""
    project_id, cuts = stored.document.project_id, cut_passages(reading)
    segment, terms = postings.write_segment(project_id, stored.pk, (cut.count_terms() for cut in cuts))
    indexed = IndexedReading.objects.create(
        reading=stored, segment=segment, passages=len(cuts), terms=terms, version=VERSION
    )
    passages = (
        Passage(
            reading=indexed,
            position=position,
            provision=cut.chunks[0].provision,
            title=cut.title,
            first_chunk=cut.first_chunk,
            gaps=cut.gaps,
            sha256=sha256_of(cut.text),
            key=cut.key,
        )
        for position, cut in enumerate(cuts)
    )
    Passage.objects.bulk_create(passages, batch_size=2000)
    vectors.write_sketches(project_id, indexed)


@transaction.atomic
def forget_reading(stored: StoredReading) -> None:
    """Take a reading out of the index. Its vectors stay until `forget_unused_vectors`."""
    postings.lock_segments(stored.document.project_id)
    postings.erase_entries(stored.pk)


def forget_unused_vectors(project_id: int) -> None:
    """Erase each vector that no passage of the project needs.

    Nothing says whose are those of an import that never finished, so they all go. An import under way that loses
    some is indexed again.
    """
    passages = Passage.objects.filter(reading__segment__project=project_id, key=OuterRef("key"))
    Embedding.objects.filter(~Exists(passages), project=project_id).delete()


def stale_readings() -> QuerySet[StoredReading]:
    """Readings indexed under another model or version. A purged reading has left the index, and is not among them."""
    stale = IndexedReading.objects.exclude(model=embedding.model_name(), version=VERSION)
    readings = StoredReading.objects.filter(pk__in=stale.values("pk"))
    return readings.select_related("document").defer("content").order_by("-pk")


def reindex(stored: StoredReading) -> None:
    """Bring a reading's index up to date. Search keeps the old one until the new one is whole."""
    project_id, reading = stored.document.project_id, load_reading(stored.pk)
    embed_reading(project_id, reading)
    with transaction.atomic():
        postings.lock_segments(project_id)
        indexed = IndexedReading.objects.filter(pk=stored.pk).first()
        if indexed is None:
            # It was purged while it was being embedded.
            forget_unused_vectors(project_id)
        elif indexed.version == VERSION:
            vectors.write_sketches(project_id, indexed)
        else:
            postings.erase_entries(stored.pk)
            index_reading(stored, reading)
