from django.db import models

from accounts.models import User
from review.models.tasks import Task


class WorkingCopy(models.Model):
    """The answer as its reviewers have it so far. It stays with the task, whoever has that next."""

    task = models.OneToOneField(Task, models.PROTECT, primary_key=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    # Each is a `review.decisions.work.Work` as JSON: as it is now, and as it was last signed or put forward.
    current = models.JSONField()
    proposed = models.JSONField(null=True)
    updated_at = models.DateTimeField(auto_now=True)


class UnsentForm(models.Model):
    """What one reviewer has typed on a task's page and not yet sent, by the name of each input."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="unsent_forms", db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    values = models.JSONField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "author"], name="one_unsent_form_a_reviewer")]
