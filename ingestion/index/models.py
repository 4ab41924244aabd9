"""The search index. All of it derives from readings, and none of it is sealed."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from pgvector.django import BitField, HalfVectorField, HnswIndex

from accounts.models import Project
from ingestion.models import StoredReading

SKETCH_BITS = 512


class Embedding(models.Model):
    """The vector of one text under one model. Projects never share them."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    model = models.TextField()
    vector = HalfVectorField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "project", "model"], name="one_vector_a_text")]


class Segment(models.Model):
    """The keyword index of some readings. Each reading starts with its own, and they merge as they pile up."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    passages = models.PositiveIntegerField()


class Posting(models.Model):
    """Where a term occurs in a segment, as an array of `postings.ENTRY`."""

    pk = models.CompositePrimaryKey("segment", "term")
    segment = models.ForeignKey(Segment, models.DO_NOTHING, db_index=False, db_constraint=False)
    term = models.TextField(db_collation="C")
    entries = models.BinaryField()


class IndexedReading(models.Model):
    reading = models.OneToOneField(StoredReading, models.PROTECT, primary_key=True, related_name="indexed")
    segment = models.ForeignKey(Segment, models.PROTECT, related_name="readings")
    passages = models.PositiveIntegerField()
    terms = models.PositiveBigIntegerField()
    version = models.PositiveSmallIntegerField()
    # The model that made its sketches; empty until it has any.
    model = models.TextField()


class Passage(models.Model):
    """What search ranks: a provision, or a run of the chunks of a long one. Its text stays in those chunks."""

    pk = models.CompositePrimaryKey("reading", "position")
    reading = models.ForeignKey(IndexedReading, models.CASCADE, related_name="+", db_index=False)
    position = models.PositiveIntegerField()
    provision = models.IntegerField()
    title = models.TextField()
    first_chunk = models.PositiveIntegerField()
    # What stands between each chunk and the next.
    gaps = ArrayField(models.TextField())
    sha256 = models.CharField(max_length=64)
    key = models.CharField(max_length=64)


class Sketch(models.Model):
    """The signs of a passage's vector. Padded or cut to one width, they fit one index whatever the model."""

    pk = models.CompositePrimaryKey("reading", "position")
    reading = models.ForeignKey(IndexedReading, models.CASCADE, related_name="+", db_index=False)
    position = models.PositiveIntegerField()
    bits = BitField(length=SKETCH_BITS)

    class Meta:
        indexes = [HnswIndex(name="sketch_neighbours", fields=["bits"], opclasses=["bit_hamming_ops"])]
