from django.db import models

from accounts.models import ApiKey
from ingestion.models import Snapshot


class KeyPin(models.Model):
    """The snapshot that a key's requests use when they name none."""

    api_key = models.OneToOneField(ApiKey, models.CASCADE, primary_key=True, related_name="pin")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="+")
