import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Project
from core.jobs import Job
from grounding.models import Run

FAILED = Q(wake_at=None, error__isnull=False)
# Given up on, or waiting for another attempt.
UNDELIVERED = Q(error__isnull=False)


class Event(models.TextChoices):
    RELEASED = "run.released", _("An answer is released")
    REJECTED = "run.rejected", _("An answer is rejected")
    NO_EVIDENCE = "run.no_evidence", _("A reviewer confirms that there is no evidence")
    FAILED = "run.failed", _("A run fails")
    WITHDRAWN = "run.withdrawn", _("A released answer is withdrawn")
    OUTDATED = "run.outdated", _("The text behind a released answer is superseded or amended")
    RESTORED = "run.restored", _("The text behind an outdated answer is in force again")
    HELD = "run.held", _("An answer is held for review")
    PARTLY_RELEASED = "run.partly_released", _("The proven part of a held answer is released")


# An app that waits for its verdicts has learnt of these already.
AT_FIRST_VERDICT = (Event.HELD, Event.PARTLY_RELEASED)


class Endpoint(models.Model):
    """An address of an upstream app. Its secrets are stored encrypted."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="endpoints")
    url = models.CharField(max_length=2000)
    events = ArrayField(models.CharField(max_length=32, choices=Event))
    paused = models.BooleanField(default=False)
    # Set when it asks for a pause or fails slowly.
    resting_until = models.DateTimeField(null=True)
    secret = models.TextField()
    previous_secret = models.TextField(blank=True)
    previous_expires_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def is_failing(self) -> bool:
        latest = Attempt.objects.filter(delivery__endpoint=self).last()
        return bool(latest and latest.error)


class Delivery(Job):
    """One event for one endpoint. Its id is the `webhook-id`, the same in every attempt and replay."""

    task_name = "review.integrations.webhooks.workers.deliver"
    queue = "deliveries"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="deliveries", db_index=False)
    event = models.CharField(max_length=32)
    # Null for a test.
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(Job.Meta):
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["endpoint", "-created_at"], name="delivery_by_age"),
            models.Index(fields=["endpoint"], condition=FAILED, name="delivery_failed"),
        ]


class Attempt(models.Model):
    """A line of a delivery's log. The reply's body is never read."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="log")
    status = models.PositiveSmallIntegerField(null=True)
    error = models.JSONField(null=True)
    milliseconds = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
