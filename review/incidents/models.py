from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Project, User
from core.jobs import Job
from grounding.models import PolicyVersion, Run
from ingestion.models import Snapshot
from review.models import Incident, IncidentStatus, Origin, Stage  # noqa: F401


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
