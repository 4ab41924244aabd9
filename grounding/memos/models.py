import uuid
from functools import cached_property

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import ApiKey, Project, User
from core.jobs import Job
from grounding.memos.checking.comments import Report
from grounding.models import PolicyVersion
from ingestion.models import Snapshot
from ingestion.reading.types import Reading


class CheckStatus(models.TextChoices):
    READING = "reading", _("Being read")
    CHECKING = "checking", _("Being checked")
    DONE = "done", _("Checked")
    FAILED = "failed", _("Failed")
    ERASED = "erased", _("Erased")


class Check(Job):
    """A memo, and the comments on it. It is advice to its writer, and releases nothing."""

    task_name = "grounding.memos.workers.continue_check"
    queue = "models"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="checks", db_index=False)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="checks")
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+", db_index=False)
    api_key = models.ForeignKey(ApiKey, models.PROTECT, null=True, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    scope = ArrayField(models.UUIDField(), default=list)
    historical = models.BooleanField(default=False)
    opens_tasks = models.BooleanField(default=False)

    name = models.CharField(max_length=255)
    file = models.BinaryField()
    sha256 = models.CharField(max_length=64)
    # An `ingestion.reading.Reading` as JSON, once the file has been read.
    content = models.BinaryField(default=b"")
    status = models.CharField(max_length=16, choices=CheckStatus, default=CheckStatus.READING)
    statements = models.PositiveIntegerField(default=0)
    checked = models.PositiveIntegerField(default=0)
    # A `grounding.memos.checking.comments.Report` as JSON, as far as the check has got.
    findings = models.JSONField(default=dict)
    # The runs that took its errors to review; null until that is asked for.
    runs = ArrayField(models.UUIDField(), null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(Job.Meta):
        indexes = [*Job.Meta.indexes, models.Index(fields=["project", "-created_at"], name="check_by_age")]

    @cached_property
    def report(self) -> Report:
        return msgspec.convert(self.findings, Report)

    @cached_property
    def reading(self) -> Reading | None:
        return msgspec.json.decode(bytes(self.content), type=Reading) if self.content else None

    @property
    def text(self) -> str:
        return self.reading.text if self.reading else ""

    def wake_worker(self) -> None:
        # A scan takes minutes to read, which live answers must not wait behind.
        self.queue = "reading" if self.status == CheckStatus.READING else "models"  # type: ignore[misc]
        super().wake_worker()
