import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import Project, User
from core.jobs import Job
from grounding.models import PolicyVersion


class PolicyTrial(Job):
    """An unsaved policy, replayed over past runs so that an admin sees what it would change."""

    task_name = "grounding.trials.workers.continue_trial"
    queue = "models"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="policy_trials")
    base = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    settings = models.JSONField()
    note = models.CharField(max_length=200, blank=True)
    runs = ArrayField(models.UUIDField())
    replayed = models.PositiveIntegerField(default=0)
    # By run id, the rules that would hold it; an empty list where it would be released.
    changes = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
