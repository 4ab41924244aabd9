from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Project, User
from core.jobs import Job
from grounding.models import PolicyVersion, Run
from ingestion.models import Document, Snapshot
from review.models import Decision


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
    DISMISSED = "dismissed", pgettext_lazy("incident", "Dismissed")


# A dismissed incident was no mistake of the answer, so nothing counts it.
UPHELD = ~models.Q(status=IncidentStatus.DISMISSED)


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
    status = models.CharField(max_length=16, choices=IncidentStatus, default=IncidentStatus.OPEN)
    reporter = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    # Why it was dismissed.
    dismissal = models.TextField(blank=True)

    class Meta:
        # Stored databases have the table under this name.
        db_table = "review_incident"
        indexes = [models.Index(fields=["project", "-created_at"], name="incident_by_age")]


class StageOwner(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    stage = models.CharField(max_length=16, choices=Stage)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "stage"], name="one_owner_a_stage")]


class Mistake(models.Model):
    """The words that an incident got wrong, with each figure as N so that like mistakes match. Blank if unknown."""

    incident = models.OneToOneField(Incident, models.PROTECT, primary_key=True, related_name="mistake")
    expected = models.TextField(blank=True)
    written = models.TextField(blank=True)


class Method(models.TextChoices):
    REPEAT = "repeat", _("The request, repeated")
    NEW_ANSWER = "new_answer", _("A new answer from the app")
    REPLAY = "replay", _("The wrong answer, checked again")


class Result(models.TextChoices):
    PENDING = "pending", pgettext_lazy("regression", "Under way")
    PASSED = "passed", pgettext_lazy("regression", "Passed")
    FAILED = "failed", pgettext_lazy("regression", "Failed")


class Regression(Job):
    """A try at showing that an incident's fault is gone. Only a replay is a job; the others follow their `run`."""

    task_name = "review.incidents.workers.replay_escape"
    queue = "models"

    incident = models.ForeignKey(Incident, models.PROTECT, related_name="regressions")
    method = models.CharField(max_length=16, choices=Method)
    run = models.OneToOneField(Run, models.PROTECT, null=True, related_name="regression")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="+", db_index=False)
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+", db_index=False)
    result = models.CharField(max_length=8, choices=Result, default=Result.PENDING)
    # A Bilingual that says why. Apps can read it, so it quotes nothing.
    explanation = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(Job.Meta):
        ordering = ["pk"]
