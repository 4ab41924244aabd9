from django.contrib.postgres.fields import ArrayField
from django.db import models

from ingestion.models import StoredReading


class StoredProfile(models.Model):
    """What a reading is and whom it concerns. It derives from the reading, and is not sealed."""

    reading = models.OneToOneField(StoredReading, models.PROTECT, primary_key=True, related_name="profile")
    # The verifier's `Profile` as JSON, and the version of the code that made it.
    content = models.BinaryField()
    version = models.PositiveSmallIntegerField()
    # These three repeat parts of it, so that a query can pick the few documents that are worth comparing.
    kind = models.CharField(max_length=16, db_index=True)
    number = models.TextField()
    parties = ArrayField(models.TextField())
    # Whether its contract, or its amendments, have been looked for.
    is_linked = models.BooleanField(default=False)
