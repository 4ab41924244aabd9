from datetime import UTC, datetime

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.models import Role, User
from audit.hashing import canonical_sha256
from audit.triggers import append_only
from grounding.models import StoredVerdict
from review.models.tasks import Level, Outcome, Task


def _instant(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


class Signature(models.Model):
    """One person's word on a task. It counts only if the task's Decision lists it: an edit voids it."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="signatures")
    signer = models.ForeignKey(User, models.PROTECT, related_name="+")
    role = models.CharField(max_length=16, choices=Role)
    outcome = models.CharField(max_length=16, choices=Outcome)
    # The verdict on the text that was signed.
    verdict = models.ForeignKey(StoredVerdict, models.PROTECT, null=True, related_name="+", db_index=False)
    reason_code = models.CharField(max_length=12, blank=True)
    # Why the signer went against a rule's finding.
    overruling = models.TextField(blank=True)
    note = models.TextField(blank=True)
    # What an L4 inquiry's signers agree on: a `review.oversight.inquiries.Plan` as JSON.
    plan = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    sha256 = models.CharField(max_length=64)

    class Meta:
        triggers = append_only()

    def covered(self) -> dict[str, object]:
        return {
            "task": self.task_id,
            "signer": self.signer_id,
            "role": str(self.role),
            "outcome": str(self.outcome),
            "verdict": self.verdict.sha256 if self.verdict else None,
            "reason_code": self.reason_code,
            "overruling": self.overruling,
            "note": self.note,
            "plan": self.plan,
            "created_at": _instant(self.created_at),
        }

    def computed_sha256(self) -> str:
        return canonical_sha256(self.covered())


class Decision(models.Model):
    """How a task ended. `verdict` is on the final text; `signatures` are the hashes of those that count."""

    task = models.OneToOneField(Task, models.PROTECT, related_name="decision")
    level = models.PositiveSmallIntegerField(choices=Level)
    outcome = models.CharField(max_length=16, choices=Outcome)
    verdict = models.ForeignKey(StoredVerdict, models.PROTECT, null=True, related_name="+", db_index=False)
    reason_code = models.CharField(max_length=12, blank=True)
    signatures = ArrayField(models.CharField(max_length=64))
    created_at = models.DateTimeField(default=timezone.now)
    sha256 = models.CharField(max_length=64)

    class Meta:
        triggers = append_only()

    def covered(self) -> dict[str, object]:
        return {
            "task": self.task_id,
            "level": int(self.level),
            "outcome": str(self.outcome),
            "verdict": self.verdict.sha256 if self.verdict else None,
            "reason_code": self.reason_code,
            "signatures": self.signatures,
            "created_at": _instant(self.created_at),
        }

    def computed_sha256(self) -> str:
        return canonical_sha256(self.covered())
