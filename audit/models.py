from datetime import UTC

from django.db import models

from accounts.models import Project
from audit.hashing import canonical_sha256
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

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "sequence"], name="one_event_a_link")]
        triggers = append_only()

    def computed_sha256(self) -> str:
        return canonical_sha256(
            {
                "project": self.project_id,
                "sequence": self.sequence,
                "created_at": self.created_at.astimezone(UTC).isoformat(timespec="microseconds"),
                "actor": self.actor,
                "action": self.action,
                "subject": self.subject,
                "data": self.data,
                "previous_sha256": self.previous_sha256,
            }
        )
