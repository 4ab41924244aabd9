"""Keeping the search index in step with readings."""

from django.db import transaction
from django.db.models import QuerySet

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
    """Erase all that the index derived from a reading, but for vectors that another of the project's texts needs."""
    project_id = stored.document.project_id
    postings.lock_segments(project_id)
    keys = list(Passage.objects.filter(reading=stored.pk).values_list("key", flat=True))
    postings.erase_entries(stored.pk)
    _forget_vectors(project_id, keys)


def _forget_vectors(project_id: int, keys: list[str]) -> None:
    used = Passage.objects.filter(reading__segment__project=project_id, key__in=keys).values_list("key", flat=True)
    Embedding.objects.filter(project=project_id, key__in=set(keys) - set(used)).delete()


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
            _forget_vectors(project_id, [cut.key for cut in cut_passages(reading)])
        elif indexed.version == VERSION:
            vectors.write_sketches(project_id, indexed)
        else:
            postings.erase_entries(stored.pk)
            index_reading(stored, reading)
