from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Project, User
from grounding.models import Run
from ingestion.models import Document
from review.models.decisions import Decision


class Origin(models.TextChoices):
    REJECTION = "rejection", _("Rejection")
    CORRECTION = "correction", _("Correction")
    SPOT_CHECK = "spot_check", _("Failed spot check")
    ESCAPE = "escape", _("Reported escape")


class Stage(models.TextChoices):
    SOURCE = "source", _("Source")
    RETRIEVAL = "retrieval", _("Retrieval")
    GENERATION = "generation", _("Generation")
    RULE = "rule", _("Rule")
    REVIEW = "review", _("Review")


class IncidentStatus(models.TextChoices):
    OPEN = "open", pgettext_lazy("incident", "Open")
    CLOSED = "closed", pgettext_lazy("incident", "Closed")


class Incident(models.Model):
    """An answer that turned out wrong."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="incidents", db_index=False)
    run = models.ForeignKey(Run, models.PROTECT, related_name="incidents")
    decision = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="incident")
    origin = models.CharField(max_length=16, choices=Origin)
    reason_code = models.CharField(max_length=12)
    rules = ArrayField(models.TextField(), default=list)
    field = models.TextField(blank=True)
    note = models.TextField(blank=True)

    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="incidents")
    article = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)

    loss = models.DecimalField(_("Loss"), max_digits=16, decimal_places=2, null=True, blank=True)
    stage = models.CharField(_("Stage that failed"), max_length=16, choices=Stage)
    status = models.CharField(max_length=8, choices=IncidentStatus, default=IncidentStatus.OPEN)
    reporter = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["project", "-created_at"], name="incident_by_age")]
