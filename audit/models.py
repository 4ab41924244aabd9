from typing import Any

from django.db import models

from accounts.models import Project
from audit.hashing import canonical_time
from audit.triggers import append_only


class AuditEvent(models.Model):
    """One link of a project's chain. It holds ids and hashes, never the text of a document or an answer."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="events", db_index=False)
    sequence = models.PositiveBigIntegerField()
    created_at = models.DateTimeField()
    actor = models.CharField(max_length=40)
    action = models.CharField(max_length=60)
    subject = models.CharField(max_length=100, db_index=True)
    data = models.JSONField()
    previous_sha256 = models.CharField(max_length=64)
    sha256 = models.CharField(max_length=64)
    signature = models.CharField(max_length=128)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "sequence"], name="one_event_a_link")]
        triggers = append_only()

    def statement(self) -> dict[str, Any]:
        """What `sha256` covers."""
        return {
            "project": self.project_id,
            "sequence": self.sequence,
            "created_at": canonical_time(self.created_at),
            "actor": self.actor,
            "action": self.action,
            "subject": self.subject,
            "data": self.data,
            "previous_sha256": self.previous_sha256,
        }


class Checkpoint(models.Model):
    """A signed statement that the chain had reached event `last`. `root` is the Merkle root of `first` to `last`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="checkpoints", db_index=False)
    first = models.PositiveBigIntegerField()
    last = models.PositiveBigIntegerField()
    head_sha256 = models.CharField(max_length=64)
    root = models.CharField(max_length=64)
    created_at = models.DateTimeField()
    previous_sha256 = models.CharField(max_length=64)
    sha256 = models.CharField(max_length=64)
    signature = models.CharField(max_length=128)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "last"], name="one_checkpoint_an_event")]
        triggers = append_only()

    def statement(self) -> dict[str, Any]:
        """What `sha256` covers."""
        return {
            "project": self.project_id,
            "first": self.first,
            "last": self.last,
            "head_sha256": self.head_sha256,
            "root": self.root,
            "created_at": canonical_time(self.created_at),
            "previous_sha256": self.previous_sha256,
        }
